// Holds a Node on another libuv than its profile's, such as node20-uv48, to tables that name only
// the listed profiles. The testees and the recorder call it, on any thread.
#pragma once

#include <optional>

#include "conformance/table/table.h"
#include "conformance/testees/model.h"

namespace tickwise::conformance {

// The orders that Explore lists for the model's variant, if that libuv gives the case other orders
// than the listed profile has. Nothing if it does not, or if the model's profile is a listed one.
std::optional<Expectation> OrdersChangedByLibuv(const Case& entry, const Model& model);

}  // namespace tickwise::conformance
