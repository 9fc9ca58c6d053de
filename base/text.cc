#include "base/text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "utf8_validity.h"

namespace tickwise::base {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr size_t kMaxContinuationBytes = 3;

bool IsContinuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

std::string ToUtf8(std::string_view bytes, size_t max_bytes) {
  if (bytes.size() > max_bytes) return ToUtf8(WholeCharacters(bytes, max_bytes)) + "...";
  std::string text;
  while (true) {
    const size_t valid = utf8_range::SpanStructurallyValid(bytes);
    text += bytes.substr(0, valid);
    if (valid == bytes.size()) return text;
    text += kReplacementCharacter;
    bytes.remove_prefix(valid + 1);
  }
}

std::string_view WholeCharacters(std::string_view bytes, size_t max_bytes) {
  if (bytes.size() <= max_bytes) return bytes;
  size_t end = max_bytes;
  while (max_bytes - end < kMaxContinuationBytes && IsContinuation(bytes[end])) --end;
  return bytes.substr(0, end);
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

std::string WithPlainLineEnds(std::string_view text) {
  return absl::StrReplaceAll(WithoutByteOrderMark(text), {{"\r\n", "\n"}, {"\r", "\n"}});
}

std::vector<std::string> SplitLines(std::string_view text) {
  if (text.empty()) return {};
  return absl::StrSplit(absl::StripSuffix(text, "\n"), '\n');
}

std::string Count(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char& c : text) {
    if (absl::ascii_iscntrl(c) && c != '\t') {
      printable += absl::CHexEscape({&c, 1});
    } else {
      printable += c;
    }
  }
  return printable;
}

std::string PadRight(std::string_view text, size_t width) {
  const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
  const auto length = static_cast<size_t>(std::ranges::count_if(text, starts_character));
  return absl::StrCat(text, std::string(width - std::min(width, length), ' '));
}

}  // namespace tickwise::base
