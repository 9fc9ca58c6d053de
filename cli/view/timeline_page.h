// Builds the page that `tickwise view` writes. That command calls it, on the main thread.
#pragma once

#include <string>

#include "base/json.h"

namespace tickwise::cli {

// One HTML file that holds all of page/, and draws `data` (Timeline in page/types.d.ts).
std::string TimelinePage(const base::JsonObject& data);

}  // namespace tickwise::cli
