// Shortens the outputs of several orders so that a list of them still shows how each differs from
// every other. The timeline's data is made with it, on the main thread.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace tickwise::cli {

// One order's lines, in UTF-8.
using PrintedLines = std::vector<std::string_view>;

// For each output, its rows (ExcerptRow in page/types.d.ts). The first line that is not as in
// `outputs[usual]` is marked.
std::vector<std::vector<base::JsonObject>> MakeExcerpts(const std::vector<PrintedLines>& outputs,
                                                        size_t usual);

}  // namespace tickwise::cli
