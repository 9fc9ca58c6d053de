// Small operations on users' text, which may be any bytes: making it UTF-8, splitting it into
// lines, and fitting it into a message. Every layer calls these, on any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickwise::base {

// Replaces each stray byte with U+FFFD. Input longer than `max_bytes` is cut there and ends with
// "...".
std::string ToUtf8(std::string_view bytes, size_t max_bytes = std::string_view::npos);

// The longest start of `bytes`, up to `max_bytes` (at least 4), that does not split a character.
std::string_view WholeCharacters(std::string_view bytes, size_t max_bytes);

std::string_view WithoutByteOrderMark(std::string_view text);

// Undoes what editors add: drops a byte-order mark, and turns CRLF and CR into LF.
std::string WithPlainLineEnds(std::string_view text);

// The last line needs no newline.
std::vector<std::string> SplitLines(std::string_view text);

// "1 order", "2 orders".
std::string Count(uint64_t count, std::string_view noun);

// Spells out control characters, so that users' text cannot break a layout or drive a terminal.
std::string Printable(std::string_view text);

// With spaces after it, up to `width` characters.
std::string PadRight(std::string_view text, size_t width);

}  // namespace tickwise::base
