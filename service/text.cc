#include "service/text.h"

#include "utf8_validity.h"

namespace tickwise {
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

}  // namespace tickwise
