#include "engine/js/quickjs/recorded_members.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace tickwise::engine {
namespace {

// Removes the text up to the next `end`, and that too.
std::string_view Take(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

int TakeVersion(std::string_view& text) {
  const std::string_view digits = Take(text, ' ');
  int version = std::numeric_limits<int>::max();
  std::from_chars(digits.begin(), digits.end(), version);
  return version;
}

// Where the sorted lines begin whose word at `column` is no longer before the one sought.
template <typename IsBefore>
size_t FindBoundary(std::string_view lines, size_t column, IsBefore is_before) {
  size_t low = 0;
  size_t high = lines.size();
  while (low < high) {
    const size_t middle = low + ((high - low) / 2);
    const size_t start = middle == 0 ? 0 : lines.rfind('\n', middle - 1) + 1;
    std::string_view rest = lines.substr(start + column);
    if (is_before(Take(rest, ' '))) {
      low = lines.find('\n', start) + 1;
    } else {
      high = start;
    }
  }
  return low;
}

std::string_view LinesWith(std::string_view lines, size_t column, std::string_view word) {
  lines.remove_prefix(FindBoundary(lines, column, [&](auto each) { return each < word; }));
  return lines.substr(0, FindBoundary(lines, column, [&](auto each) { return each == word; }));
}

struct Line {
  std::string_view name;
  int first;
  int last;
  std::string_view description;

  bool Covers(int major) const { return first <= major && major <= last; }
};

Line TakeLine(std::string_view& lines) {
  std::string_view text = Take(lines, '\n');
  Take(text, ' ');
  return {.name = Take(text, ' '),
          .first = TakeVersion(text),
          .last = TakeVersion(text),
          .description = text};
}

}  // namespace

RecordedMembers::RecordedMembers(std::string_view recording, std::string_view owner)
    : lines_(LinesWith(recording, 0, owner)), owner_size_(owner.size()) {}

bool RecordedMembers::Mentions(std::string_view name) const {
  return !LinesWith(lines_, owner_size_ + 1, name).empty();
}

std::string_view RecordedMembers::Describe(std::string_view name, int major) const {
  for (std::string_view rest = LinesWith(lines_, owner_size_ + 1, name); !rest.empty();) {
    const Line line = TakeLine(rest);
    if (line.Covers(major)) return line.description;
  }
  return "";
}

std::vector<std::string_view> RecordedMembers::Names(int major) const {
  std::vector<std::string_view> names;
  for (std::string_view rest = lines_; !rest.empty();) {
    const Line line = TakeLine(rest);
    if (line.Covers(major)) names.push_back(line.name);
  }
  return names;
}

}  // namespace tickwise::engine
