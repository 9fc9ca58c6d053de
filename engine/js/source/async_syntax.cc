#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "engine/js/source/rewrites.h"

namespace tickwise::engine {
namespace {

void RewriteForAwait(const base::SyntaxNode& loop, Edits& edits) {
  // `continue label` needs the label directly on the loop.
  const base::SyntaxNode* statement = &loop;
  while (statement->parent().type == "labeled_statement") statement = &statement->parent();
  edits.Wrap(*statement, "{ const __tickwiseLoop = __tickwise.forAwait(); try { ",
             " } catch (error) { if (__tickwiseLoop.closesOnThrow()) "
             "try { await __tickwiseLoop.close(); } catch {} throw error; } "
             "finally { if (__tickwiseLoop.closesOnExit()) "
             "__tickwiseLoop.check(await __tickwiseLoop.close()); } }");
  edits.Wrap(loop["right"], " __tickwiseLoop.watch(", ")");
  edits.Wrap(loop["body"], "{ __tickwiseLoop.isInBody = true; ", " }");
}

}  // namespace

std::vector<size_t> FindAsyncSyntax(std::string_view text) {
  return base::FindMentions(text, {"import", "for"}, [](const base::Mention& keyword) {
    return keyword.MayPrecede(keyword.word == "for" ? "await" : "(");
  });
}

void RewriteAsyncSyntax(const base::SyntaxTree& tree, std::string_view name, Edits& edits) {
  for (const base::SyntaxNode& node : tree.nodes()) {
    if (node.type == "import" && node.role == "function") {
      edits.Replace(node,
                    absl::StrCat("__tickwise.importer('", absl::Utf8SafeCHexEscape(name), "')"));
    } else if (node.type == "await" && node.parent().type == "for_in_statement") {
      RewriteForAwait(node.parent(), edits);
    }
  }
}

}  // namespace tickwise::engine
