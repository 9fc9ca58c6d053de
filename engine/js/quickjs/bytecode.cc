#include "engine/js/quickjs/bytecode.h"

#include <algorithm>
#include <cstddef>

#include "absl/cleanup/cleanup.h"
#include "engine/js/quickjs/heap.h"
#include "engine/js/quickjs/values.h"

namespace tickwise::engine {
namespace {

std::string_view PrefixOf(CodeKind kind) {
  if (kind == CodeKind::kModule || kind == CodeKind::kClassicScript) return "";
  return kind == CodeKind::kLibrary
             ? "(function (require, module, exports) {"
             : "(function (exports, require, module, __filename, __dirname) {";
}

JSModuleDef* LoadEmptyModule(JSContext* context, const char* name, void* /*opaque*/) {
  return JS_NewCModule(context, name, [](JSContext*, JSModuleDef*) { return 0; });
}

std::string DescribeError(JSContext* context, std::string_view source, const std::string& file,
                          CodeKind kind) {
  const Local error(context, JS_GetException(context));
  int line = 0;
  int column = 0;
  JS_ToInt32(context, &line, error.Property("lineNumber").get());
  JS_ToInt32(context, &column, error.Property("columnNumber").get());
  std::string message(Text(context, error.get()).view());
  if (line == 1) column -= WrapperWidth(kind);
  const int lines = static_cast<int>(std::ranges::count(source, '\n')) + 1;
  if (line > lines) {
    // The parser has run into the end of our wrapper.
    line = lines;
    column = static_cast<int>(source.size() - (source.rfind('\n') + 1)) + 1;
    message = "SyntaxError: unexpected end of input";
  }
  return file + ":" + std::to_string(std::max(line, 1)) + ":" +
         std::to_string(std::max(column, 1)) + ": " + message;
}

// A runtime that only compiles. Making one would take longer than a small script does.
class Compiler {
 public:
  Compiler() : runtime_(heap_.NewRuntime()), context_(JS_NewContextRaw(runtime_)) {
    JS_SetModuleLoaderFunc(runtime_, nullptr, LoadEmptyModule, nullptr);
    JS_AddIntrinsicBaseObjects(context_);
    JS_AddIntrinsicEval(context_);
    JS_AddIntrinsicRegExpCompiler(context_);
    heap_.Save();
  }

  Bytecode Compile(std::string_view source, const std::string& file, CodeKind kind) {
    const absl::Cleanup restore = [this] { heap_.Restore(); };
    JS_SetStripInfo(runtime_, kind == CodeKind::kLibrary ? JS_STRIP_SOURCE : 0);
    JS_UpdateStackTop(runtime_);
    const bool is_module = kind == CodeKind::kModule;
    const std::string text =
        std::string(PrefixOf(kind)).append(source).append(PrefixOf(kind).empty() ? "" : "\n})");
    const int flags =
        JS_EVAL_FLAG_COMPILE_ONLY | (is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL);
    const Local code(context_, JS_Eval(context_, text.c_str(), text.size(), file.c_str(), flags));
    size_t size = 0;
    uint8_t* bytes =
        code.threw() ? nullptr : JS_WriteObject(context_, &size, code.get(), JS_WRITE_OBJ_BYTECODE);
    if (bytes == nullptr)
      return {.bytes = "", .error = DescribeError(context_, source, file, kind)};
    return {.bytes = std::string(bytes, bytes + size), .error = std::nullopt};
  }

 private:
  Heap heap_;
  JSRuntime* const runtime_;
  JSContext* const context_;
};

}  // namespace

int WrapperWidth(CodeKind kind) { return static_cast<int>(PrefixOf(kind).size()); }

Bytecode Compile(std::string_view source, const std::string& file, CodeKind kind) {
  thread_local Compiler compiler;
  return compiler.Compile(source, file, kind);
}

JSValue ReadBytecode(JSContext* context, std::string_view bytes) {
  const JSValue code = JS_ReadObject(context, reinterpret_cast<const uint8_t*>(bytes.data()),
                                     bytes.size(), JS_READ_OBJ_BYTECODE);
  return JS_VALUE_GET_TAG(code) == JS_TAG_FUNCTION_BYTECODE ? JS_EvalFunction(context, code) : code;
}

}  // namespace tickwise::engine
