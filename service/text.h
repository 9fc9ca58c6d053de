#ifndef TICKWISE_SERVICE_TEXT_H_
#define TICKWISE_SERVICE_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace tickwise {

// A proto string must be UTF-8, and what a script prints need not be. Replaces each stray byte with
// U+FFFD. Input longer than `max_bytes` is cut there and ends with "...".
std::string ToUtf8(std::string_view bytes, size_t max_bytes = std::string_view::npos);

// The longest start of `bytes`, up to `max_bytes` (at least 4), that does not split a character.
std::string_view WholeCharacters(std::string_view bytes, size_t max_bytes);

}  // namespace tickwise

#endif  // TICKWISE_SERVICE_TEXT_H_
