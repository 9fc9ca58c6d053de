// Things in a source that no native function gets to see, such as syntax that an older Node lacks.
// lib/source_features.js asks for one by name when the answer matters to a run. SourceFile passes
// the question on, on the thread that runs the script.

#pragma once

#include <string_view>

#include "base/syntax/syntax_tree.h"

namespace tickwise::engine {

// `feature` is one of those listed in source_features.cc, or else the name of a built-in: a global
// such as "BigInt", or a method such as "flat".

// By the text alone. If not, there is no need to parse it.
bool MayHaveFeature(std::string_view text, std::string_view feature);
bool HasFeature(const base::SyntaxTree& tree, std::string_view feature);

}  // namespace tickwise::engine
