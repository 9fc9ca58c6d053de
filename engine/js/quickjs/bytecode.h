// Compiles JavaScript to QuickJS bytecode, and reads that into a realm. The build compiles our
// library with it, and Sources a script's files. It works on the calling thread.
#pragma once

#include <quickjs/quickjs.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickwise::engine {

enum class CodeKind : uint8_t {
  // A function of CommonJS's five arguments.
  kCommonJs,
  kModule,
  // One of our own files: a function of require, module and exports, without its source text.
  kLibrary,
  // Global code, as in a page. Reading it runs it.
  kClassicScript,
};

struct Bytecode {
  std::string bytes;
  // "file:line:column: SyntaxError: ...", instead of bytes.
  std::optional<std::string> error;
};

// Runs nothing, and loads nothing that a module imports.
Bytecode Compile(std::string_view source, const std::string& file, CodeKind kind);

// How many columns Compile puts before the source's first line.
int WrapperWidth(CodeKind kind);

// The function, or the module, not yet resolved.
JSValue ReadBytecode(JSContext* context, std::string_view bytes);

}  // namespace tickwise::engine
