#include "engine/js/source/source_file.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "base/text.h"
#include "engine/js/source/assigned_built_ins.h"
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

SourceFile::SourceFile(std::string name, std::string shown_name, const ErasedSource& erased)
    : SourceFile(std::move(name), std::move(shown_name), erased.text) {
  erased_ = &erased;
}

const SourceFile::Code& SourceFile::Compiled(CodeKind kind, bool watching) {
  const auto [place, is_new] = compiled_.try_emplace({kind, watching});
  Code& code = place->second;
  last_compiled_ = &code;
  if (!is_new) return code;
  code.name = name_;
  code.wrapper_width = WrapperWidth(kind);
  if (erased_ != nullptr && erased_->error) {
    code.error = absl::StrCat(shown_name_, ":", *erased_->error);
    return code;
  }
  // The text as it is goes first, since a rewrite could hide a syntax error or move it.
  static_cast<Bytecode&>(code) = Compile(text_, name_, kind);
  if (kind == CodeKind::kModule && code.error) AcceptImportAssertions(code);
  if (code.error) {
    if (erased_ != nullptr) {
      // With the types gone, the column is not the user's.
      const size_t column = code.error->find(':', name_.size() + 1);
      code.error->erase(column, code.error->find(':', column + 1) - column);
    }
    code.error->replace(0, name_.size(), shown_name_);
  } else {
    Rewrite(kind, watching, code);
  }
  return code;
}

// Neither parser knows the older keyword. A mention of it is one if replacing it gets QuickJS
// further.
void SourceFile::AcceptImportAssertions(Bytecode& compiled) {
  // Each try compiles the source again.
  constexpr size_t kMostTries = 200;
  const auto may_be_keyword = [](const base::Mention& word) {
    const std::string_view before = absl::StripTrailingAsciiWhitespace(word.before);
    return word.MayPrecede("{") && (before.ends_with('\'') || before.ends_with('"'));
  };
  for (const size_t at :
       base::FindMentions(text_, {"assert"}, may_be_keyword) | std::views::take(kMostTries)) {
    std::string text = text_;
    Bytecode attempt = Compile(text.replace(at, 6, "with  "), name_, CodeKind::kModule);
    if (attempt.error == compiled.error || !compiled.error) continue;
    const auto line = std::count(text.data(), text.data() + at, '\n') + 1;
    if (!import_assertion_) import_assertion_ = absl::StrCat(shown_name_, ":", line);
    std::ranges::copy(text, text_.begin());
    compiled = std::move(attempt);
  }
}

// A stray `@` is a syntax error, except in a comment, a string or a regular expression. QuickJS
// finds that out in a fifth of the time that parsing takes.
bool SourceFile::IsAnyInCode(const std::vector<size_t>& offsets, CodeKind kind) const {
  if (offsets.empty()) return false;
  std::string text = text_;
  for (const size_t at : offsets) text[at] = '@';
  return Compile(text, name_, kind).error.has_value();
}

void SourceFile::Rewrite(CodeKind kind, bool watching, Code& code) {
  const std::vector<size_t> waits = FindBusyWaits(text_);
  std::vector<size_t> all = watching ? FindWatchedValues(text_) : std::vector<size_t>();
  std::ranges::copy(waits, std::back_inserter(all));
  std::ranges::copy(FindAsyncSyntax(text_), std::back_inserter(all));
  if (!IsAnyInCode(all, kind)) return;
  code.lacks_rewrites = !Tree().is_exact();
  if (code.lacks_rewrites) return;

  Edits edits;
  if (!waits.empty()) RewriteBusyWaits(Tree(), edits);
  RewriteAsyncSyntax(Tree(), name_, edits);
  if (watching) WatchValues(Tree(), edits);
  if (edits.empty()) return;

  ColumnMap columns;
  std::string text = edits.Apply(text_, columns);
  Bytecode rewritten = Compile(text, name_, kind);
  // Then the two parsers disagree, as over some semicolons that are only implied.
  code.lacks_rewrites = rewritten.error.has_value();
  if (rewritten.error) return;
  code.bytes = std::move(rewritten.bytes);
  code.rewritten_text = std::move(text);
  code.columns = std::move(columns);
}

std::optional<bool> SourceFile::Has(const std::string& feature) {
  const auto [place, is_new] = features_.try_emplace(feature, false);
  if (is_new && feature == "assignedBuiltIn") {
    place->second = !FindAssignedBuiltIns(text_).empty();
  } else if (is_new && MayHaveFeature(text_, feature)) {
    place->second = Tree().is_exact() ? std::optional(HasFeature(Tree(), feature)) : std::nullopt;
  }
  return place->second;
}

int SourceFile::ColumnInSource(int line, int column) const {
  if (line == 1) column -= last_compiled_->wrapper_width;
  return last_compiled_->columns.InSource(line, std::max(column, 1));
}

std::optional<std::string_view> SourceFile::TextInSource(std::string_view rewritten) const {
  const size_t at = last_compiled_->rewritten_text.find(rewritten);
  if (at == std::string::npos) return std::nullopt;
  const size_t begin = last_compiled_->columns.OffsetInSource(at);
  return text().substr(begin,
                       last_compiled_->columns.OffsetInSource(at + rewritten.size()) - begin);
}

const base::SyntaxTree& SourceFile::Tree() { return tree_ ? *tree_ : tree_.emplace(text_); }

}  // namespace tickwise::engine
