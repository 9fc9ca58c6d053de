// The one assumption of a search that is about timing. Node's loop states it, and a proof, which is
// about every timing, does not stand under it. Any thread may read it.
#pragma once

#include <string_view>

namespace tickwise::engine {

inline constexpr std::string_view kNoEarlyWakeUp =
    "a blocking poll does not wake early, which an unref'd immediate shows";

}  // namespace tickwise::engine
