#include "cli/view/characters.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tickwise::cli {
namespace {

// Longer than any emoji. A pile of accents that goes on for longer is cut between two of them.
constexpr size_t kLongestCharacterBytes = 64;
constexpr std::string_view kJoiner = "\u200d";
constexpr size_t kFlagLetterBytes = 4;

// UTF-8 sorts as its code points do, so a range of text is a range of those.
using CodePoints = std::pair<std::string_view, std::string_view>;
constexpr CodePoints kFlagLetters = {"\U0001f1e6", "\U0001f1ff"};
constexpr std::array kModifiers = {
    CodePoints{"\u0300", "\u036f"},          // Accents.
    CodePoints{"\u1160", "\u11ff"},          // The later parts of a decomposed Hangul syllable.
    CodePoints{kJoiner, kJoiner},            // Joins two emoji into one.
    CodePoints{"\u20d0", "\u20ff"},          // Marks for symbols, such as a keycap.
    CodePoints{"\u3099", "\u309a"},          // Kana's voicing marks.
    CodePoints{"\ufe00", "\ufe0f"},          // Variation selectors.
    CodePoints{"\U0001f3fb", "\U0001f3ff"},  // Skin tones.
    CodePoints{"\U000e0020", "\U000e01ef"},  // Tags, and the variation selectors of ideographs.
};

bool StartsWithOneOf(std::string_view text, const CodePoints& range) {
  const std::string_view first = text.substr(0, range.first.size());
  return range.first <= first && first <= range.second;
}

bool SplitsCodePoint(std::string_view text, size_t byte) {
  return byte < text.size() && (static_cast<unsigned char>(text[byte]) & 0xC0) == 0x80;
}

// A flag is two letters, counted from the first of a row of them.
bool SplitsFlag(std::string_view text, size_t byte) {
  if (!StartsWithOneOf(text.substr(byte), kFlagLetters)) return false;
  bool splits = false;
  for (; byte >= kFlagLetterBytes; byte -= kFlagLetterBytes, splits = !splits) {
    if (!StartsWithOneOf(text.substr(byte - kFlagLetterBytes), kFlagLetters)) break;
  }
  return splits;
}

bool CanCut(std::string_view text, size_t byte, size_t moved) {
  if (byte == 0 || byte == text.size()) return true;
  if (SplitsCodePoint(text, byte)) return false;
  if (moved > kLongestCharacterBytes) return true;
  const auto is_next = [&](const CodePoints& range) {
    return StartsWithOneOf(text.substr(byte), range);
  };
  return !text.substr(0, byte).ends_with(kJoiner) && !SplitsFlag(text, byte) &&
         std::ranges::none_of(kModifiers, is_next);
}

}  // namespace

size_t CharacterStart(std::string_view text, size_t byte) {
  byte = std::min(byte, text.size());
  for (size_t moved = 0; !CanCut(text, byte, moved); ++moved) --byte;
  return byte;
}

size_t CharacterEnd(std::string_view text, size_t byte) {
  byte = std::min(byte, text.size());
  for (size_t moved = 0; !CanCut(text, byte, moved); ++moved) ++byte;
  return byte;
}

}  // namespace tickwise::cli
