// The syntax tree of a JavaScript source, as tree-sitter's grammar names its parts. The engine uses
// it to rewrite a script, and the C++ client to find the files that a script needs. The nodes lie
// in one array, in the order of the text, so no walk recurses however deep the source is. A tree
// never changes, and any thread may make or read one.

#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace tickwise::base {

inline bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// A construct or a token; comments are left out. Asking for a node that is not there gives one that
// is false and empty, so questions can be chained.
struct SyntaxNode {
  explicit operator bool() const { return size > 0; }
  bool is_token() const { return size == 1; }
  const SyntaxNode& parent() const;
  // This node and all within it.
  std::span<const SyntaxNode> subtree() const { return {this, size}; }
  // The first child in that role, such as the "left" of a "binary_expression".
  const SyntaxNode& operator[](std::string_view child_role) const;
  // Counts named children only, such as the members of "arguments".
  const SyntaxNode& Child(int index) const;
  // The next named child of the parent.
  const SyntaxNode& Next() const;
  const SyntaxNode& WithoutParentheses() const;

  // Such as "call_expression". For a keyword or a punctuator, which is not named, its text.
  std::string_view type;
  std::string_view role;
  // A view of the source.
  std::string_view text;
  bool is_named = false;
  uint32_t size = 0;
  // How many places before this node its parent lies; 0 for the root.
  uint32_t parent_distance = 0;
};

class SyntaxTree {
 public:
  // `source` must outlive the tree. Time and memory are bounded, whatever it holds.
  explicit SyntaxTree(std::string_view source);

  // The root comes first.
  std::span<const SyntaxNode> nodes() const { return nodes_; }
  // If not, the source is malformed, beyond the grammar or too large, and the nodes are a guess.
  bool is_exact() const { return is_exact_; }

 private:
  std::vector<SyntaxNode> nodes_;
  bool is_exact_ = false;
};

}  // namespace tickwise::base
