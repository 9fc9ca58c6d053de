#include "engine/js/bytecode.h"

#include <algorithm>
#include <cstddef>
#include <memory>

#include "engine/js/values.h"

namespace tickwise {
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
  if (line == 1) column -= static_cast<int>(PrefixOf(kind).size());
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

}  // namespace

Bytecode Compile(std::string_view source, const std::string& file, CodeKind kind) {
  const std::unique_ptr<JSRuntime, decltype(&JS_FreeRuntime)> runtime(JS_NewRuntime(),
                                                                      JS_FreeRuntime);
  JS_SetModuleLoaderFunc(runtime.get(), nullptr, LoadEmptyModule, nullptr);
  if (kind == CodeKind::kLibrary) JS_SetStripInfo(runtime.get(), JS_STRIP_SOURCE);
  const std::unique_ptr<JSContext, decltype(&JS_FreeContext)> owner(JS_NewContextRaw(runtime.get()),
                                                                    JS_FreeContext);
  JSContext* context = owner.get();
  JS_AddIntrinsicBaseObjects(context);
  JS_AddIntrinsicEval(context);
  JS_AddIntrinsicRegExpCompiler(context);

  const bool is_module = kind == CodeKind::kModule;
  const std::string text =
      std::string(PrefixOf(kind)).append(source).append(PrefixOf(kind).empty() ? "" : "\n})");
  const int flags =
      JS_EVAL_FLAG_COMPILE_ONLY | (is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL);
  const Local code(context, JS_Eval(context, text.c_str(), text.size(), file.c_str(), flags));
  size_t size = 0;
  uint8_t* bytes =
      code.threw() ? nullptr : JS_WriteObject(context, &size, code.get(), JS_WRITE_OBJ_BYTECODE);
  if (bytes == nullptr) return {.bytes = "", .error = DescribeError(context, source, file, kind)};
  Bytecode result{.bytes = std::string(bytes, bytes + size), .error = std::nullopt};
  js_free(context, bytes);
  return result;
}

JSValue ReadBytecode(JSContext* context, std::string_view bytes) {
  const JSValue code = JS_ReadObject(context, reinterpret_cast<const uint8_t*>(bytes.data()),
                                     bytes.size(), JS_READ_OBJ_BYTECODE);
  return JS_VALUE_GET_TAG(code) == JS_TAG_FUNCTION_BYTECODE ? JS_EvalFunction(context, code) : code;
}

}  // namespace tickwise
