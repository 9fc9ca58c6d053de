#include "engine/js/source/edits.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

// QuickJS counts columns in code points.
int Width(std::string_view text) {
  return static_cast<int>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

}  // namespace

int ColumnMap::InSource(int line, int column) const {
  const auto after = shifts_.upper_bound({line, column});
  if (after == shifts_.begin() || std::prev(after)->first.first != line) return column;
  const Shift& shift = std::prev(after)->second;
  return std::max(shift.column, column - shift.added);
}

size_t ColumnMap::OffsetInSource(size_t offset) const {
  const auto after = ends_.lower_bound(offset);
  if (after == ends_.begin()) return offset;
  const auto [end, in_source] = std::prev(after)->second;
  return in_source + (std::max(offset, end) - end);
}

void Edits::Wrap(const base::SyntaxNode& node, std::string before, std::string after) {
  // Both put the outer of two nodes first: it is larger, or else it was wrapped earlier.
  const ptrdiff_t size = node.size;
  const ptrdiff_t turn = std::ssize(edits_);
  edits_[{node.text.data(), kOpening, -size, turn}] = {0, std::move(before)};
  edits_[{node.text.data() + node.text.size(), kClosing, size, -turn}] = {0, std::move(after)};
}

void Edits::Replace(const base::SyntaxNode& token, std::string text) {
  edits_[{token.text.data(), kToken, 0, 0}] = {token.text.size(), std::move(text)};
}

std::string Edits::Apply(std::string_view source, ColumnMap& columns) const {
  const size_t source_size = source.size();
  std::string result;
  int line = 1;
  int column = 1;
  int added = 0;
  for (const auto& [key, edit] : edits_) {
    std::string_view kept(source.data(), std::get<const char*>(key));
    absl::StrAppend(&result, kept, edit.text);
    const std::string_view replaced = source.substr(kept.size(), edit.replaced);
    source.remove_prefix(kept.size() + edit.replaced);
    columns.ends_[result.size() - edit.text.size()] = {result.size(), source_size - source.size()};

    for (size_t end = 0; (end = kept.find('\n')) != kept.npos; kept.remove_prefix(end + 1)) {
      ++line;
      column = 1;
      added = 0;
    }
    column += Width(kept);
    const int added_before = std::exchange(added, added + Width(edit.text) - Width(replaced));
    columns.shifts_[{line, column}] = {.column = column - added_before, .added = added};
    column += Width(edit.text);
  }
  return result.append(source);
}

}  // namespace tickwise::engine
