// What libraries from npm read in a source: Sucrase takes the types out of TypeScript, and
// cjs-module-lexer, which Node uses too, finds a CommonJS file's exports. They run in a realm of
// their own (lib/readers), out of the script's reach. Sources calls them on the script's thread.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwise::engine {

struct ErasedSource {
  // JavaScript, with every line where it was.
  std::string text;
  // Node cannot run the source by leaving out its types, so the user must have another tool.
  bool needs_compiler = false;
  // "LINE:COLUMN: SyntaxError: ...", instead of a text.
  std::optional<std::string> error;
};

// If `to_common_js`, any `import` and `export` statements become `require` and `exports`.
ErasedSource EraseTypes(std::string_view source, bool to_common_js);

struct CommonJsExports {
  std::vector<std::string> names;
  // The specifiers of modules whose names it passes on.
  std::vector<std::string> reexports;
};

CommonJsExports FindCommonJsExports(std::string_view source);

}  // namespace tickwise::engine
