#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/syntax/mentions.h"
#include "engine/js/source/rewrites.h"

namespace tickwise::engine {
namespace {

using base::IsOneOf;
using base::SyntaxNode;

// In the plain generator that an async one becomes, an await is a yield of a marked value. A call
// stands for the parentheses, which could continue a line that has no semicolon.
constexpr std::string_view kAwaitOpening = " __tickwise.same(yield __tickwise.awaiting(";
constexpr std::string_view kAwaitClosing = "))";

// The token of that type among the node's own children; null if there is none.
const SyntaxNode* TokenOf(const SyntaxNode& node, std::string_view type) {
  for (const SyntaxNode* child = &node + 1; child < &node + node.size; child += child->size) {
    if (child->type == type && !child->is_named) return child;
  }
  return nullptr;
}

bool IsFunction(const SyntaxNode& node) {
  return IsOneOf(node.type,
                 {"arrow_function", "function_declaration", "function_expression",
                  "generator_function", "generator_function_declaration", "method_definition"});
}

bool IsAsyncGenerator(const SyntaxNode& node) {
  return IsFunction(node) && TokenOf(node, "async") != nullptr && TokenOf(node, "*") != nullptr;
}

// Follows a walk through the nodes, and knows in which function's body each one lies.
class Bodies {
 public:
  void Visit(const SyntaxNode& node) {
    while (!open_.empty() && &node >= open_.back().end) open_.pop_back();
    if (node.role == "body" && IsFunction(node.parent()))
      open_.push_back({&node + node.size, IsAsyncGenerator(node.parent())});
  }

  bool in_async_generator() const { return !open_.empty() && open_.back().is_async_generator; }

 private:
  struct Body {
    const SyntaxNode* end;
    bool is_async_generator;
  };
  std::vector<Body> open_;
};

// The loop stays as a plain `for...of` over one value at a time, so that its labels, its bindings
// and its ways out keep their meaning.
void RewriteForAwait(const SyntaxNode& keyword, bool in_async_generator, Edits& edits) {
  const auto awaited = [&](std::string_view method) {
    const std::string call = absl::StrCat("__tickwiseLoop.", method, "()");
    return in_async_generator ? absl::StrCat(kAwaitOpening, call, kAwaitClosing) : "await " + call;
  };
  const SyntaxNode& loop = keyword.parent();
  const SyntaxNode* statement = &loop;
  while (statement->parent().type == "labeled_statement") statement = &statement->parent();
  edits.Wrap(
      *statement, "{ const __tickwiseLoop = __tickwise.forAwait(); try { do ",
      absl::StrCat(" while (!__tickwiseLoop.isLeft && __tickwiseLoop.take(", awaited("step"),
                   ")); } catch (error) { if (__tickwiseLoop.mustClose()) try { ", awaited("close"),
                   "; } catch {} throw error; } finally { if (__tickwiseLoop.mustClose()) ",
                   "__tickwiseLoop.check(", awaited("close"), "); } }"));
  edits.Replace(keyword, "");
  edits.Wrap(loop["right"], " __tickwiseLoop.isStarted ? __tickwiseLoop : __tickwiseLoop.start(",
             ")");
  edits.Wrap(loop["body"], "{ ", " }");
}

// QuickJS cannot compile a yield among the items of a `for...of`, and an await is about to become
// one. So the items go into a constant, and the loop's labels and bindings move behind that.
void TakeItemsOutOfHead(const SyntaxNode& loop, Edits& edits) {
  const auto has = [&](std::string_view role, std::initializer_list<std::string_view> types) {
    return std::ranges::any_of(loop[role].subtree(),
                               [&](const SyntaxNode& each) { return IsOneOf(each.type, types); });
  };
  // Bindings with code in them could not be moved, since other rewrites may change that.
  if (!has("right", {"await_expression"}) || has("left", {"=", "string", "(", "**"})) return;
  const SyntaxNode* statement = &loop;
  while (statement->parent().type == "labeled_statement") statement = &statement->parent();
  std::string head = "); ";
  for (const SyntaxNode* token = statement; token < &loop["right"]; ++token) {
    if (!token->is_token() || token->type == "await") continue;
    absl::StrAppend(&head, token->text, " ");
    edits.Replace(*token, token->type == "for" ? "const __tickwiseItems = (" : "");
  }
  edits.Wrap(*statement, "{ ", " }");
  edits.Replace(*(&loop["body"] - 1), head + "__tickwiseItems)");
}

void AddBoundNames(const SyntaxNode& pattern, std::set<std::string_view>& names) {
  const std::span<const SyntaxNode> nodes = pattern.subtree();
  for (size_t index = 0; index < nodes.size(); ++index) {
    const SyntaxNode& node = nodes[index];
    if (IsOneOf(node.role, {"right", "key"})) {
      index += node.size - 1;
    } else if (IsOneOf(node.type, {"identifier", "shorthand_property_identifier_pattern"})) {
      names.insert(node.text);
    }
  }
}

// A `var` that has a parameter's name begins with its value, which an inner function would hide.
std::string ParametersDeclaredAgain(const SyntaxNode& function) {
  std::set<std::string_view> parameters;
  std::set<std::string_view> variables;
  AddBoundNames(function["parameters"], parameters);
  const std::span<const SyntaxNode> nodes = function["body"].subtree();
  for (size_t index = 0; index < nodes.size(); ++index) {
    const SyntaxNode& node = nodes[index];
    if (IsFunction(node)) index += node.size - 1;
    if (node.role == "name" && node.parent().parent().type == "variable_declaration")
      AddBoundNames(node, variables);
    if (node.type == "var" && node.parent().type == "for_in_statement")
      AddBoundNames(node.parent()["left"], variables);
  }
  std::erase_if(parameters, [&](std::string_view name) { return !variables.contains(name); });
  return absl::StrJoin(parameters, ", ");
}

// The function stays what it is, and only hands over a plain generator with its body.
void RewriteAsyncGenerator(const SyntaxNode& body, Edits& edits) {
  std::string outer = "{ ";
  std::string inner = "{";
  if (const std::string names = ParametersDeclaredAgain(body.parent()); !names.empty()) {
    absl::StrAppend(&outer, "const __tickwiseKept = [", names, "]; ");
    absl::StrAppend(&inner, " var [", names, "] = __tickwiseKept;");
  }
  const bool has_super =
      body.parent().type == "method_definition" && base::Mentions(body.text, {"super"});
  absl::StrAppend(&outer, "__tickwise.adopt(this, arguments, ");
  absl::StrAppend(&outer, has_super ? "{ __proto__: __tickwise.above((k) => super[k], (k, v) => "
                                      "(super[k] = v)), *body() "
                                    : "function* () ");
  edits.Wrap(body, outer, has_super ? " }.body); }" : "); }");
  edits.Replace(*(&body + 1), inner);
}

void RewriteInAsyncGenerator(const SyntaxNode& node, Edits& edits) {
  if (node.type == "await_expression") {
    edits.Replace(*(&node + 1), std::string(kAwaitOpening));
    edits.Wrap(node, "", std::string(kAwaitClosing));
  } else if (node.type == "of" && node.role == "operator") {
    TakeItemsOutOfHead(node.parent(), edits);
  } else if (node.type == "return_statement" && node.Child(0)) {
    edits.Wrap(node.Child(0), absl::StrCat(kAwaitOpening, "("), absl::StrCat(")", kAwaitClosing));
  } else if (node.type == "*" && node.parent().type == "yield_expression") {
    edits.Replace(node, " __tickwise.delegating(");
    edits.Wrap(node.parent(), "", ")");
  }
}

bool MayBeAsyncSyntax(const base::Mention& keyword) {
  if (keyword.word == "import") return keyword.MayPrecede("(");
  if (keyword.word == "for") return keyword.MayPrecede("await");
  base::Mention star = keyword;
  if (star.after.starts_with("function"))
    star.after = absl::StripLeadingAsciiWhitespace(star.after.substr(sizeof("function") - 1));
  return star.MayPrecede("*");
}

}  // namespace

std::vector<size_t> FindAsyncSyntax(std::string_view text) {
  return base::FindMentions(text, {"import", "for", "async"}, MayBeAsyncSyntax);
}

void RewriteAsyncSyntax(const base::SyntaxTree& tree, std::string_view name, Edits& edits) {
  Bodies bodies;
  for (const SyntaxNode& node : tree.nodes()) {
    bodies.Visit(node);
    if (node.type == "import" && node.role == "function") {
      edits.Replace(node,
                    absl::StrCat("__tickwise.importer('", absl::Utf8SafeCHexEscape(name), "')"));
    } else if (node.type == "await" && node.parent().type == "for_in_statement") {
      RewriteForAwait(node, bodies.in_async_generator(), edits);
    } else if (node.role == "body" && IsAsyncGenerator(node.parent())) {
      RewriteAsyncGenerator(node, edits);
    } else if (bodies.in_async_generator()) {
      RewriteInAsyncGenerator(node, edits);
    }
  }
}

}  // namespace tickwise::engine
