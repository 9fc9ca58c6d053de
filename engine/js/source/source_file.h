// One file of JavaScript: its text, its bytecode after our rewrites, and what can be asked about
// its syntax. Each is worked out once, and the text is parsed only if it may hold what is looked
// for. Sources owns these, and the thread that runs the script uses them.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/syntax/syntax_tree.h"
#include "engine/js/quickjs/bytecode.h"
#include "engine/js/source/edits.h"
#include "engine/js/source/readers.h"

namespace tickwise::engine {

class SourceFile {
 public:
  struct Code : Bytecode {
    std::string name;
    // It may need rewrites that could not be made, since our parser cannot read it.
    bool lacks_rewrites = false;
    int wrapper_width = 0;
    // Empty if nothing was rewritten.
    std::string rewritten_text;
    ColumnMap columns;
  };

  // The script knows the file as `name`, and the user as `shown_name`.
  SourceFile(std::string name, std::string shown_name, std::string_view source);
  // For TypeScript. `erased` must outlive this.
  SourceFile(std::string name, std::string shown_name, const ErasedSource& erased);
  // The tree views the text.
  SourceFile(SourceFile&&) = delete;

  // If `watching`, the code also watches for what V8 does otherwise, which only a search needs.
  const Code& Compiled(CodeKind kind, bool watching);
  // See source_features.h. Nothing if our parser cannot read the file.
  std::optional<bool> Has(const std::string& feature);
  // The user's column for one that QuickJS gives in the code that Compiled returned last.
  int ColumnInSource(int line, int column) const;
  // What the user wrote for a function whose text in that code is `rewritten`.
  std::optional<std::string_view> TextInSource(std::string_view rewritten) const;

  // If the module says `import ... assert {}`, which has become `with {}`, the first such place.
  const std::optional<std::string>& import_assertion() const { return import_assertion_; }

  std::string_view text() const { return text_; }
  // Parses the text at the first call.
  const base::SyntaxTree& Tree();

 private:
  void AcceptImportAssertions(Bytecode& compiled);
  bool IsAnyInCode(const std::vector<size_t>& offsets, CodeKind kind) const;
  void Rewrite(CodeKind kind, bool watching, Code& code);

  const std::string name_;
  const std::string shown_name_;
  std::string text_;
  const ErasedSource* erased_ = nullptr;
  std::optional<std::string> import_assertion_;
  std::optional<base::SyntaxTree> tree_;
  std::map<std::pair<CodeKind, bool>, Code> compiled_;
  const Code* last_compiled_ = nullptr;
  std::map<std::string, std::optional<bool>> features_;
};

}  // namespace tickwise::engine
