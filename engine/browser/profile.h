// The name and description of the one browser profile, for the service and the page's subjects.
// Constants, which any thread may read.
#ifndef TICKWISE_ENGINE_BROWSER_PROFILE_H_
#define TICKWISE_ENGINE_BROWSER_PROFILE_H_

#include <string_view>

namespace tickwise::engine {

inline constexpr std::string_view kBrowserProfile = "browser";
inline constexpr std::string_view kBrowserDescription =
    "The HTML standard's event loop; a plain run is in the order of Chromium 156";

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_BROWSER_PROFILE_H_
