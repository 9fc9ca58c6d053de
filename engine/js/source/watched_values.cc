#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "engine/js/source/rewrites.h"

namespace tickwise::engine {
namespace {

using base::SyntaxNode;

void WatchPower(const SyntaxNode& power, Edits& edits) {
  edits.Wrap(power, " __tickwise.power(", ")");
  edits.Replace(power["operator"], ",");
}

// `o[k] **= e` becomes `raise(get, set, o, (k))(e)`, so each part is evaluated once and in order.
// The source's own functions get and set, since only they have its private names and strictness.
void WatchPowerAssignment(const SyntaxNode& assignment, Edits& edits) {
  const SyntaxNode& target = assignment["left"];
  const SyntaxNode& object = target["object"];
  if (target.type == "identifier") {
    edits.Replace(assignment["operator"], absl::StrCat("= __tickwise.power(", target.text, ","));
    edits.Wrap(assignment, "", ")");
  } else if (object && object.type != "super") {
    const SyntaxNode& name = target["property"];
    const std::string member = name ? absl::StrCat("o.", name.text) : "o[k]";
    edits.Wrap(
        assignment,
        absl::StrCat(" __tickwise.raise((o, k) => ", member, ", (o, k, v) => ", member, " = v, "),
        ")");
    // The `.` and the name, or the two brackets.
    edits.Replace(*(&object + object.size), name ? "" : ", (");
    edits.Replace(target.subtree().back(), name ? "" : ")");
    edits.Replace(assignment["operator"], ")(");
  } else {
    edits.Wrap(assignment, " __tickwise.doubtPower(", ")");
  }
}

void WatchCatch(const SyntaxNode& clause, Edits& edits) {
  const SyntaxNode& binding = clause["parameter"];
  const SyntaxNode& body = clause["body"];
  if (binding.type == "identifier") {
    edits.Wrap(body, absl::StrCat("{ __tickwise.watchError(", binding.text, "); "), " }");
  } else if (binding) {
    // A pattern reads the error before the block begins, so it moves into a new block around it.
    edits.Wrap(binding, "__tickwiseError) { let ");
    edits.Replace(*(&binding + binding.size), " = __tickwise.watchError(__tickwiseError);");
    edits.Wrap(body, "", " }");
  }
}

bool IsStackOfSomething(const SyntaxNode& node) {
  const SyntaxNode& object = node["object"];
  return node["property"].text == "stack" && object.type != "super" &&
         (&object + object.size)->type == "." && !absl::StrContains(object.text, "?.");
}

// `a.stack = b.stack;` is how packages build their own errors, and shows the script no text.
void WatchStackCopy(const SyntaxNode& assignment, Edits& edits) {
  const SyntaxNode& target = assignment["left"];
  const SyntaxNode& origin = assignment["right"];
  if (!IsStackOfSomething(target) || !IsStackOfSomething(origin)) return;
  edits.Wrap(assignment, " __tickwise.copyStack(", ")");
  edits.Replace(*(&target + target.size), ",");
  for (const SyntaxNode* member : {&target, &origin}) {
    const SyntaxNode& object = (*member)["object"];
    edits.Replace(*(&object + object.size), "");
    edits.Replace((*member)["property"], "");
  }
}

// Not a row of stars, nor the two that open a comment.
bool MayBeOperator(const base::Mention& stars) {
  const bool opens_comment = stars.before.ends_with('/') && !stars.before.ends_with("*/");
  return !opens_comment && !stars.before.ends_with('*') && !stars.after.starts_with('*');
}

}  // namespace

std::vector<size_t> FindWatchedValues(std::string_view text) {
  return base::FindMentions(text, {"**", "catch", ".stack ="}, [](const base::Mention& each) {
    if (each.word == "**") return MayBeOperator(each);
    if (each.word != "catch") return absl::StrContains(each.after.substr(0, 80), ".stack");
    return !each.before.ends_with('.') && each.MayPrecede("(");
  });
}

void WatchValues(const base::SyntaxTree& tree, Edits& edits) {
  for (const SyntaxNode& node : tree.nodes()) {
    if (node.type == "**") WatchPower(node.parent(), edits);
    if (node.type == "**=") WatchPowerAssignment(node.parent(), edits);
    if (node.type == "catch_clause") WatchCatch(node, edits);
    if (node.type == "assignment_expression" && node.parent().type == "expression_statement")
      WatchStackCopy(node, edits);
  }
}

}  // namespace tickwise::engine
