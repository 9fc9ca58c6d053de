#include "engine/js/node/es_modules.h"

#include <array>
#include <cstdint>
#include <string>

#include "engine/js/script_guest.h"

namespace tickwise::engine {
namespace {

char* ResolveModuleName(JSContext* context, const char* parent, const char* specifier, void*) {
  const Local name(
      context, ScriptGuest::Of(context).CallHook(
                   "resolveImport", {NewString(context, specifier), NewString(context, parent)}));
  if (name.threw()) return nullptr;
  return js_strdup(context, std::string(Text(context, name.get()).view()).c_str());
}

// Calls `use` with the text of each member of `array`, and its index.
template <typename Use>
void ForEachName(JSContext* context, JSValue array, Use use) {
  for (uint32_t index = 0;; ++index) {
    const Local name(context, JS_GetPropertyUint32(context, array, index));
    if (!JS_IsString(name.get())) return;
    use(std::string(Text(context, name.get()).view()), index);
  }
}

// A module that is not JavaScript source keeps `{names, load}` as its private value.
int FillExports(JSContext* context, JSModuleDef* module) {
  const Local description(context, JS_GetModulePrivateValue(context, module));
  const Local values(
      context, JS_Call(context, description.Property("load").get(), JS_UNDEFINED, 0, nullptr));
  if (values.threw()) return -1;
  ForEachName(context, description.Property("names").get(),
              [&](const std::string& name, uint32_t index) {
                JS_SetModuleExport(context, module, name.c_str(),
                                   JS_GetPropertyUint32(context, values.get(), index));
              });
  return 0;
}

JSModuleDef* LoadModule(JSContext* context, const char* name) {
  ScriptGuest& guest = ScriptGuest::Of(context);
  Local description(context, guest.CallHook("describeModule", {NewString(context, name)}));
  if (description.threw()) return nullptr;
  const Local source = description.Property("source");
  JSModuleDef* module = nullptr;
  if (JS_IsUndefined(source.get())) {
    module = JS_NewCModule(context, name, FillExports);
    if (module == nullptr) return nullptr;
    ForEachName(context, description.Property("names").get(),
                [&](const std::string& each, uint32_t) {
                  JS_AddModuleExport(context, module, each.c_str());
                });
    JS_SetModulePrivateValue(context, module, description.Release());
  } else {
    const Local code(context, guest.Load(guest.sources().Compiled(
                                  name, Text(context, source.get()).view(), CodeKind::kModule)));
    if (code.threw()) return nullptr;
    if (const auto& place = guest.sources().FindCompiled(name)->import_assertion()) {
      const Local noted(context,
                        guest.CallHook("noteImportAssertion", {NewString(context, *place)}));
      if (noted.threw()) return nullptr;
    }
    module = static_cast<JSModuleDef*>(JS_VALUE_GET_PTR(code.get()));
    const Local filled(context, guest.CallHook("fillImportMeta", {JS_GetImportMeta(context, module),
                                                                  NewString(context, name)}));
  }
  return guest.modules()[name] = module;
}

// For the first `import` statement that names the module.
JSModuleDef* ImportModule(JSContext* context, const char* name, void* /*opaque*/,
                          JSValue attributes) {
  const Local checked(context, ScriptGuest::Of(context).CallHook(
                                   "checkImportAttributes",
                                   {NewString(context, name), JS_DupValue(context, attributes)}));
  return checked.threw() ? nullptr : LoadModule(context, name);
}

JSValue EvaluateModule(ScriptGuest& guest, const NativeCall& call) {
  const std::string name = call.String(0);
  const auto found = guest.modules().find(name);
  JSModuleDef* module =
      found == guest.modules().end() ? LoadModule(call.context, name.c_str()) : found->second;
  const JSValue value = JS_MKPTR(JS_TAG_MODULE, module);
  const Local promise(call.context,
                      module == nullptr || JS_ResolveModule(call.context, value) < 0
                          ? JS_EXCEPTION
                          : JS_EvalFunction(call.context, JS_DupValue(call.context, value)));
  if (guest.MustUnwind()) return guest.Unwind();
  if (promise.threw()) {
    // QuickJS has dropped a part of the graph, so the script must not go on.
    const Local error(call.context, JS_GetException(call.context));
    return guest.Stop(EndReason::kInvalidSource,
                      std::string(Text(call.context, error.get()).view()));
  }
  const Local space(call.context, JS_GetModuleNamespace(call.context, module));
  return space.threw() ? JS_EXCEPTION : guest.Pack(std::array{promise.get(), space.get()});
}

}  // namespace

void BindEsModules(JSContext* context, JSValue binding) {
  JS_SetModuleLoaderFunc2(JS_GetRuntime(context), ResolveModuleName, ImportModule, nullptr,
                          nullptr);
  DefineNative<ScriptGuest, EvaluateModule>(context, binding, "evaluateModule");
}

}  // namespace tickwise::engine
