#include "base/syntax/syntax_tree.h"

#include <tree_sitter/api.h>

#include <cstddef>
#include <memory>

extern "C" const TSLanguage* tree_sitter_javascript();

namespace tickwise::base {
namespace {

constexpr SyntaxNode kNoNode;

// Feeds the parser, and pretends that the source ends once it has done too much. Work is counted
// and not timed, so that a source always gives the same tree.
struct Feed {
  static constexpr size_t kChunkSize = 1024;

  static const char* Read(void* self, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
    Feed& feed = *static_cast<Feed*>(self);
    const bool ends = offset >= feed.source.size() || feed.is_spent();
    const std::string_view chunk = ends ? "" : feed.source.substr(offset, kChunkSize);
    --feed.chunks_left;
    *size = chunk.size();
    return chunk.data();
  }

  static bool CountSteps(TSParseState* state) {
    // Steps are far slower while it recovers from an error.
    static_cast<Feed*>(state->payload)->hundreds_of_steps_left -= state->has_error ? 20 : 1;
    return false;
  }

  bool is_spent() const { return chunks_left < 0 || hundreds_of_steps_left < 0; }

  std::string_view source;
  // The grammar reads a run of comments anew from each one of them.
  int chunks_left = 30'000;
  // Each step takes memory. These last for some megabytes of ordinary code.
  int hundreds_of_steps_left = 40'000;
};

std::vector<SyntaxNode> Flatten(TSNode root, std::string_view source) {
  std::vector<SyntaxNode> nodes;
  nodes.reserve(ts_node_descendant_count(root));
  std::vector<uint32_t> open;
  const char* last_token_end = source.data();
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  do {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    const std::string_view type = ts_node_type(node);
    if (!type.ends_with("comment")) {
      const char* role = ts_tree_cursor_current_field_name(&cursor);
      const uint32_t start = ts_node_start_byte(node);
      const uint32_t index = nodes.size();
      nodes.push_back({.type = type,
                       .role = role == nullptr ? "" : role,
                       .text = source.substr(start, ts_node_end_byte(node) - start),
                       .is_named = ts_node_is_named(node),
                       .size = 1,
                       .parent_distance = open.empty() ? 0 : index - open.back()});
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        open.push_back(index);
        continue;
      }
      last_token_end = std::to_address(nodes.back().text.end());
    }
    while (!open.empty() && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      SyntaxNode& closed = nodes[open.back()];
      closed.size = nodes.size() - open.back();
      // The parser counts the comments before an implied semicolon as part of the statement.
      closed.text = {closed.text.data(), std::max(closed.text.data(), last_token_end)};
      open.pop_back();
    }
  } while (!open.empty());
  ts_tree_cursor_delete(&cursor);
  return nodes;
}

// The first that `matches` of `child` and the later children of `parent`.
template <typename Predicate>
const SyntaxNode& FindChild(const SyntaxNode& parent, const SyntaxNode* child, Predicate matches) {
  for (; parent && child < &parent + parent.size; child += child->size) {
    if (matches(*child)) return *child;
  }
  return kNoNode;
}

}  // namespace

const SyntaxNode& SyntaxNode::parent() const {
  return parent_distance == 0 ? kNoNode : *(this - parent_distance);
}

const SyntaxNode& SyntaxNode::operator[](std::string_view child_role) const {
  return FindChild(*this, this + 1,
                   [&](const SyntaxNode& each) { return each.role == child_role; });
}

const SyntaxNode& SyntaxNode::Child(int index) const {
  return FindChild(*this, this + 1,
                   [&](const SyntaxNode& each) { return each.is_named && index-- == 0; });
}

const SyntaxNode& SyntaxNode::Next() const {
  return FindChild(parent(), this + size, [](const SyntaxNode& each) { return each.is_named; });
}

const SyntaxNode& SyntaxNode::WithoutParentheses() const {
  const SyntaxNode* node = this;
  while (node->type == "parenthesized_expression") node = &node->Child(0);
  return *node;
}

SyntaxTree::SyntaxTree(std::string_view source) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(),
                                                                      ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_javascript());
  Feed feed{.source = source};
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
      ts_parser_parse_with_options(parser.get(), nullptr,
                                   {&feed, Feed::Read, TSInputEncodingUTF8, nullptr},
                                   {&feed, Feed::CountSteps}),
      ts_tree_delete);
  const TSNode root = ts_tree_root_node(tree.get());
  nodes_ = Flatten(root, source);
  is_exact_ = !feed.is_spent() && !ts_node_has_error(root);
}

}  // namespace tickwise::base
