#include "engine/js/source/source_file.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "base/text.h"
#include "engine/js/source/rewrites.h"
#include "engine/js/source/source_features.h"

namespace tickwise::engine {

SourceFile::SourceFile(std::string name, std::string shown_name, std::string_view source)
    : name_(std::move(name)),
      shown_name_(std::move(shown_name)),
      text_(base::WithoutByteOrderMark(source)) {
  if (text_.starts_with("#!")) text_.replace(0, 2, "//");
  // QuickJS counts no line at a lone CR.
  for (size_t at = 0; (at = text_.find('\r', at)) != text_.npos; ++at) {
    if (text_[at + 1] != '\n') text_[at] = '\n';
  }
}

const SourceFile::Code& SourceFile::Compiled(CodeKind kind, bool watching) {
  const auto [place, is_new] = compiled_.try_emplace({kind, watching});
  Code& code = place->second;
  last_compiled_ = &code;
  if (!is_new) return code;
  code.name = name_;
  code.wrapper_width = WrapperWidth(kind);
  // The text as it is goes first, since a rewrite could hide a syntax error or move it.
  static_cast<Bytecode&>(code) = Compile(text_, name_, kind);
  if (kind == CodeKind::kModule && code.error) AcceptImportAssertions(code);
  if (code.error) {
    code.error->replace(0, name_.size(), shown_name_);
  } else {
    Rewrite(kind, watching, code);
  }
  return code;
}

// Neither parser knows the older keyword. A mention of it is one if replacing it gets QuickJS
// further.
void SourceFile::AcceptImportAssertions(Bytecode& compiled) {
  constexpr std::string_view kOld = "assert";
  constexpr std::string_view kNew = "with  ";
  // Each try compiles the source again.
  int tries_left = 200;
  base::Mentions(text_, {kOld}, [&](const base::Mention& word) {
    const std::string_view before = absl::StripTrailingAsciiWhitespace(word.before);
    if (!word.MayPrecede("{") || !(before.ends_with('\'') || before.ends_with('"'))) return false;
    char* const place = text_.data() + word.before.size();
    std::ranges::copy(kNew, place);
    Bytecode attempt = Compile(text_, name_, CodeKind::kModule);
    if (attempt.error == compiled.error) {
      std::ranges::copy(kOld, place);
    } else {
      if (!import_assertion_) {
        import_assertion_ = absl::StrCat(shown_name_, ":", std::ranges::count(before, '\n') + 1);
      }
      compiled = std::move(attempt);
    }
    return !compiled.error || --tries_left == 0;
  });
}

void SourceFile::Rewrite(CodeKind kind, bool watching, Code& code) {
  Edits edits;
  bool may_need_edits = false;
  const auto is_worth = [&](bool may_apply) {
    may_need_edits |= may_apply;
    return may_apply && Tree().is_exact();
  };
  if (is_worth(MayHaveBusyWait(text_))) RewriteBusyWaits(Tree(), edits);
  if (is_worth(MayHaveAsyncSyntax(text_))) RewriteAsyncSyntax(Tree(), name_, edits);
  if (is_worth(watching && MayHaveWatchedValues(text_))) WatchValues(Tree(), edits);
  code.lacks_rewrites = may_need_edits && !Tree().is_exact();
  if (edits.empty()) return;

  ColumnMap columns;
  Bytecode rewritten = Compile(edits.Apply(text_, columns), name_, kind);
  // Then the two parsers disagree, as over some semicolons that are only implied.
  code.lacks_rewrites = rewritten.error.has_value();
  if (rewritten.error) return;
  code.bytes = std::move(rewritten.bytes);
  code.columns = std::move(columns);
}

std::optional<bool> SourceFile::Has(const std::string& feature) {
  const auto [place, is_new] = features_.try_emplace(feature, false);
  if (is_new && MayHaveFeature(text_, feature)) {
    place->second = Tree().is_exact() ? std::optional(HasFeature(Tree(), feature)) : std::nullopt;
  }
  return place->second;
}

int SourceFile::ColumnInSource(int line, int column) const {
  if (line == 1) column -= last_compiled_->wrapper_width;
  return last_compiled_->columns.InSource(line, std::max(column, 1));
}

const base::SyntaxTree& SourceFile::Tree() { return tree_ ? *tree_ : tree_.emplace(text_); }

}  // namespace tickwise::engine
