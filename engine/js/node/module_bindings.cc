#include "engine/js/node/module_bindings.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/paths.h"
#include "engine/js/script_guest.h"

namespace tickwise::engine {
namespace {

JSValue Flag(JSContext* context, bool value) { return JS_NewBool(context, value ? 1 : 0); }

JSValue ResolveModule(ScriptGuest& guest, const NativeCall& call) {
  Sources& sources = guest.sources();
  const base::ResolvedModule& found = sources.resolver().Resolve(
      {call.String(0), call.String(1), call.Bool(2), call.Bool(3), call.Bool(4)}, sources);
  const JSValue object = JS_NewObjectProto(call.context, JS_NULL);
  const auto set = [&](const char* name, JSValue value) {
    JS_DefinePropertyValueStr(call.context, object, name, value, JS_PROP_C_W_E);
  };
  set("name", NewString(call.context, found.name));
  set("needsCompiler", Flag(call.context, found.needs_compiler));
  if (!found.name.empty()) return object;
  set("code", NewString(call.context, found.error_code));
  set("error", NewString(call.context, found.error));
  set("isUninstalled", Flag(call.context, std::ranges::count(sources.script().missing_packages,
                                                             found.missing_package) > 0));
  return object;
}

JSValue PackageTypeOf(ScriptGuest& guest, const NativeCall& call) {
  Sources& sources = guest.sources();
  const std::optional<std::string> scope = sources.resolver().ScopeOf(call.String(0), sources);
  if (!scope) return NewString(call.context, "");
  const base::PackageJson& package = *sources.resolver().PackageIn(*scope, sources);
  if (package.is_valid()) return NewString(call.context, package.Text("type"));
  return guest.Stop(EndReason::kInvalidSource,
                    absl::StrCat(sources.ShownName(base::JoinPath(*scope, "package.json")),
                                 ": SyntaxError: this is not valid JSON"));
}

JSValue PrepareTypeScript(ScriptGuest& guest, const NativeCall& call) {
  return Flag(call.context, guest.sources().Erased(call.String(0), call.Bool(1)).needs_compiler);
}

JSValue CommonJsExportsOf(ScriptGuest& guest, const NativeCall& call) {
  const CommonJsExports& found = guest.sources().ExportsOf(call.String(0));
  const Local names(call.context, NewStringArray(call.context, found.names));
  const Local reexports(call.context, NewStringArray(call.context, found.reexports));
  return guest.Pack(std::array{names.get(), reexports.get()});
}

JSValue FilesImporting(ScriptGuest& guest, const NativeCall& call) {
  return NewStringArray(call.context, guest.sources().FilesImporting(call.String(0)));
}

// Imports are loaded before any line runs, so only the text can tell which line asked.
JSValue PlaceOfSpecifier(ScriptGuest& guest, const NativeCall& call) {
  const std::string path = call.String(1);
  const std::string* content = guest.sources().Content(path);
  const std::string_view text = content == nullptr ? std::string_view() : *content;
  const std::string specifier = call.String(0);
  size_t at = text.npos;
  for (const char* quote : {"'", "\"", "`"})
    at = std::min(at, text.find(absl::StrCat(quote, specifier, quote)));
  std::string place = guest.sources().ShownName(path);
  const Site running = guest.RunningSite();
  if (!call.Bool(2) && running != kNoSite) {
    const SourceLocation location = guest.sources().Locate(running);
    place = absl::StrCat(location.file, ":", location.line);
  } else if (at != text.npos) {
    absl::StrAppend(&place, ":", std::ranges::count(text.substr(0, at), '\n') + 1);
  }
  return NewString(call.context, place);
}

}  // namespace

void BindModuleLookup(JSContext* context, JSValue binding) {
  DefineNative<ScriptGuest, ResolveModule>(context, binding, "resolveModule");
  DefineNative<ScriptGuest, PackageTypeOf>(context, binding, "packageTypeOf");
  DefineNative<ScriptGuest, PrepareTypeScript>(context, binding, "prepareTypeScript");
  DefineNative<ScriptGuest, CommonJsExportsOf>(context, binding, "commonJsExportsOf");
  DefineNative<ScriptGuest, FilesImporting>(context, binding, "filesImporting");
  DefineNative<ScriptGuest, PlaceOfSpecifier>(context, binding, "placeOfSpecifier");
}

}  // namespace tickwise::engine
