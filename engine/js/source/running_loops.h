// Tells the user in which loops a script was when its time ran out. ScriptGuest calls it once, on
// the thread of the run, with the stack of the error that interrupted the script.

#pragma once

#include <string>
#include <string_view>

#include "engine/js/source/sources.h"

namespace tickwise::engine {

// Such as "the loop at app.js:7, within the loop at app.js:3". Empty if it was in none.
std::string DescribeRunningLoops(Sources& sources, std::string_view stack);

}  // namespace tickwise::engine
