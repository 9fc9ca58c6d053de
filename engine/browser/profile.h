// The name and description of the one browser profile, for the service and the page's subjects.
// Constants, which any thread may read.
#pragma once

#include <string_view>

namespace tickwise::engine {

inline constexpr std::string_view kBrowserProfile = "browser";
inline constexpr std::string_view kBrowserDescription =
    "The HTML standard's event loop; a plain run is in the order of Chromium 156";

}  // namespace tickwise::engine
