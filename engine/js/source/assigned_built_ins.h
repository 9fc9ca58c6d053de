// Finds where a source replaces one of the language's built-ins, for lib/members/patches.js. It
// goes by the text alone, since a mention in a comment only has one more member watched. For any
// thread.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwise::engine {

// Such as "Promise", "JSON.parse" and "Array.prototype.push". A computed key is "*".
std::vector<std::string> FindAssignedBuiltIns(std::string_view text);

}  // namespace tickwise::engine
