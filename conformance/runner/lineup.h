// Decides who is tested, and against which profile. `tickwise conform` calls it on the main thread,
// before any case runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/client.h"
#include "conformance/testees/model.h"
#include "conformance/testees/runtime.h"

namespace tickwise::conformance {

struct Profiles {
  static absl::StatusOr<Profiles> Of(const Client& client);

  // Checks the user's names, which may be joined by commas or be "all". None means the default.
  // kStandardProfile is chosen only by its name.
  absl::StatusOr<std::vector<std::string>> Choose(const std::vector<std::string>& wanted) const;

  std::vector<std::string> names;
  std::string default_name;
};

// A sentence, if the server does not serve Run at all.
std::optional<std::string> WhyServerRunsNothing(const Client& client);

// A runtime, and the model of the profile that it is held to.
struct Contender {
  Runtime runtime;
  Model model;
};

// Probes each command, and pairs it with each wanted profile; with none, a Node gets its own.
// `settings` gives the other fields of each Runtime, and no two get the same name.
absl::StatusOr<std::vector<Contender>> LineUp(const std::vector<std::string>& commands,
                                              const Runtime& settings,
                                              const std::vector<std::string>& wanted,
                                              const std::vector<Case>& cases, const Client& judge);

}  // namespace tickwise::conformance
