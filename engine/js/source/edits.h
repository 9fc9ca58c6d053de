// Changes to the text of a source, each tied to a node of its syntax tree. They nest as the nodes
// do, so the rewrites that make them need not know of each other. SourceFile applies them before it
// compiles, on the thread that runs the script.

#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/syntax/syntax_tree.h"

namespace tickwise::engine {

// Leads from a place in an edited text back to the source. Lines are the same in both.
class ColumnMap {
 public:
  int InSource(int line, int column) const;
  // The same in bytes from the start. An edit that begins at `offset` counts as after it.
  size_t OffsetInSource(size_t offset) const;

 private:
  friend class Edits;

  struct Shift {
    // Where the edit stands in the source.
    int column;
    // What it and the edits before it have added to the line.
    int added;
  };

  // By the line and column at which each edit's text begins.
  std::map<std::pair<int, int>, Shift> shifts_;
  // From where each edit's text begins, to where it ends and where the source then goes on.
  std::map<size_t, std::pair<size_t, size_t>> ends_;
};

// No new text may hold a line break.
class Edits {
 public:
  // Of two that wrap one node, the first is the outer.
  void Wrap(const base::SyntaxNode& node, std::string before, std::string after = "");
  void Replace(const base::SyntaxNode& token, std::string text);

  bool empty() const { return edits_.empty(); }
  // `source` is the text that the nodes view.
  std::string Apply(std::string_view source, ColumnMap& columns) const;

 private:
  enum Part : char { kClosing, kOpening, kToken };
  struct Edit {
    size_t replaced;
    std::string text;
  };

  // By place, then in the order in which the texts stand there.
  std::map<std::tuple<const char*, Part, ptrdiff_t, ptrdiff_t>, Edit> edits_;
};

}  // namespace tickwise::engine
