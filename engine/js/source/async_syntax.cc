#include "engine/js/source/async_syntax.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

void RewriteImport(const base::Tokens& tokens, int at, const std::string& name,
                   std::vector<SourceEdit>& edits) {
  const int after = tokens[at + 1].partner + 1;
  const bool defines_method = tokens.Is(after, "{") && !tokens[after].starts_line;
  if (defines_method) return;
  edits.push_back({tokens.OffsetOf(at), tokens[at].text.size(),
                   absl::StrCat("__tickwise.importer('", absl::Utf8SafeCHexEscape(name), "')")});
}

// There QuickJS awaits on some ways out of a loop, and not on others.
bool MayBeInGenerator(const base::Tokens& tokens, int at) {
  for (int open = tokens[at].parent; open >= 0; open = tokens[open].parent) {
    if (!tokens.Is(open, "{") || !tokens.Is(open - 1, ")")) continue;
    int name = tokens[open - 1].partner - 1;
    if (tokens.Is(name, "]")) name = tokens[name].partner;
    if (tokens.Is(name, "*") || tokens.Is(name - 1, "*")) return true;
  }
  return false;
}

// lib/for_await.js is the other half.
void RewriteForAwait(const base::Tokens& tokens, int at, std::vector<SourceEdit>& edits) {
  const int open = at + 2;
  const int close = tokens[open].partner;
  int of = open + 2;
  while (of < close && !(tokens.Is(of, "of") && tokens[of].parent == open)) ++of;
  if (of >= close) return;

  const bool may_have_label = tokens.Is(at - 1, ":");
  const bool can_await =
      tokens.Is(close + 1, "{") && !may_have_label && !MayBeInGenerator(tokens, at);
  edits.push_back({tokens.OffsetOf(of + 1), 0,
                   can_await ? " __tickwiseLoop.watch(" : " __tickwise.forAwait(false).watch("});
  edits.push_back({tokens.OffsetOf(close), 0, ")"});
  if (!can_await) return;
  edits.push_back(
      {tokens.OffsetOf(at), 0, "{ const __tickwiseLoop = __tickwise.forAwait(true); try { "});
  edits.push_back(
      {tokens.OffsetOf(tokens[close + 1].partner), 1,
       "} } catch (error) { if (__tickwiseLoop.mustAwait(true)) "
       "try { await __tickwiseLoop.result; } catch {} throw error; } "
       "finally { if (__tickwiseLoop.mustAwait(false)) await __tickwiseLoop.result; } }"});
}

}  // namespace

void RewriteAsyncSyntax(const base::Tokens& tokens, const std::string& name,
                        std::vector<SourceEdit>& edits) {
  for (int at = 0; at < tokens.size(); ++at) {
    if (tokens.Spell(at, "import (") && !tokens.IsMember(at))
      RewriteImport(tokens, at, name, edits);
    if (tokens.balanced() && tokens.Spell(at, "for await (")) RewriteForAwait(tokens, at, edits);
  }
}

}  // namespace tickwise::engine
