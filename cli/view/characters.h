// Finds where UTF-8 text can be cut so that what a reader takes for one character stays whole: a
// letter with its accents, a flag, or an emoji with its modifiers and joined parts. Excerpts are
// cut with it, on the main thread.
#pragma once

#include <cstddef>
#include <string_view>

namespace tickwise::cli {

// The nearest such place at or before `byte`, and at or after it. `byte` may be past the end.
size_t CharacterStart(std::string_view text, size_t byte);
size_t CharacterEnd(std::string_view text, size_t byte);

}  // namespace tickwise::cli
