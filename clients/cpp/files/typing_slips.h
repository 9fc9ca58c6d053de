// Improves a parse error by naming a likely cause, such as a curly quote. The readers of program
// files call it after a failure, from any thread.
#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace tickwise::files {

// A parser stumbles some way after a character that an editor or a web page put in, and says
// nothing of it. If `text` has one at or before the line of `error`, an ErrorAt of `file`, this
// adds it to the message.
absl::Status WithLikelySlip(const absl::Status& error, std::string_view text, std::string_view file,
                            bool is_yaml);

}  // namespace tickwise::files
