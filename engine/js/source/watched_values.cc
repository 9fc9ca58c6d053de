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

// Not a row of stars, nor the two that open a comment.
bool MayBeOperator(const base::Mention& stars) {
  const bool opens_comment = stars.before.ends_with('/') && !stars.before.ends_with("*/");
  return !opens_comment && !stars.before.ends_with('*') && !stars.after.starts_with('*');
}

}  // namespace

std::vector<size_t> FindWatchedValues(std::string_view text) {
  return base::FindMentions(text, {"**", "catch"}, [](const base::Mention& each) {
    if (each.word == "**") return MayBeOperator(each);
    return !each.before.ends_with('.') && each.MayPrecede("(");
  });
}

void WatchValues(const base::SyntaxTree& tree, Edits& edits) {
  for (const SyntaxNode& node : tree.nodes()) {
    if (node.type == "**") WatchPower(node.parent(), edits);
    if (node.type == "**=") WatchPowerAssignment(node.parent(), edits);
    if (node.type == "catch_clause") WatchCatch(node, edits);
  }
}

}  // namespace tickwise::engine
