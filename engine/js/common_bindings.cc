#include "engine/js/common_bindings.h"

#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/paths.h"
#include "engine/js/member_bindings.h"
#include "engine/js/script_guest.h"
#include "engine/js/source/output_gaps.h"

namespace tickwise::engine {
namespace {

World& WorldOf(ScriptGuest& guest) { return guest.loop().world(); }

JSValue Write(ScriptGuest& guest, Stream stream, std::string_view bytes) {
  if (guest.MustUnwind()) return guest.Unwind();
  if (stream == Stream::kStdout && guest.loop().searching() && !WorldOf(guest).IgnoresOutput()) {
    const std::string_view gap = FindOutputGap(bytes);
    if (!gap.empty()) NoteGapWithLine(guest, gap);
  }
  guest.loop().Write(stream, bytes);
  return guest.MustUnwind() ? guest.Unwind() : JS_UNDEFINED;
}

JSValue WriteChunk(ScriptGuest& guest, const NativeCall& call) {
  const Stream stream = call.Int(0) == 1 ? Stream::kStdout : Stream::kStderr;
  if (JS_IsString(call[1])) return Write(guest, stream, Text(call.context, call[1]).view());
  size_t size = 0;
  const uint8_t* bytes = JS_GetArrayBuffer(call.context, &size, call[1]);
  if (bytes == nullptr) return JS_EXCEPTION;
  return Write(guest, stream, {reinterpret_cast<const char*>(bytes), size});
}

// "app.js:3: ", if a line of the script is running.
std::string PlacePrefix(ScriptGuest& guest) {
  const Site site = guest.RunningSite();
  if (site == kNoSite) return "";
  const SourceLocation location = guest.sources().Locate(site);
  return absl::StrCat(location.file, ":", location.line, ": ");
}

JSValue Unsupported(ScriptGuest& guest, const NativeCall& call) {
  return guest.Stop(EndReason::kUnsupported,
                    absl::StrCat(PlacePrefix(guest), "Tickwise does not model ", call.String(0)));
}

JSValue InvalidSource(ScriptGuest& guest, const NativeCall& call) {
  return guest.Stop(EndReason::kInvalidSource, call.String(0));
}

JSValue NoteAssumption(ScriptGuest& guest, const NativeCall& call) {
  WorldOf(guest).NoteAssumption(call.String(0));
  return JS_UNDEFINED;
}

JSValue Searching(ScriptGuest& guest, const NativeCall& call) {
  return JS_NewBool(call.context, guest.loop().searching() ? 1 : 0);
}

JSValue Warn(ScriptGuest& guest, const NativeCall& call) {
  guest.Warn(call.String(0));
  WorldOf(guest).NoteGap(call.String(0));
  return JS_UNDEFINED;
}

JSValue QueueMicrotask(ScriptGuest& guest, const NativeCall& call) {
  if (JS_IsFunction(call.context, call[0]) == 0) {
    return guest.CallHook("refuseMicrotask", {JS_DupValue(call.context, call[0])});
  }
  guest.QueueJob(call[0]);
  return JS_UNDEFINED;
}

JSValue ReadClock(ScriptGuest& guest, const NativeCall& call) {
  const auto clock = static_cast<ScriptClock>(call.Int(0));
  return JS_NewInt64(call.context,
                     WorldOf(guest).ReadScriptClock(clock, guest.SiteInSearch()).count());
}

JSValue Mark(ScriptGuest& guest, const NativeCall& call) {
  const auto clock = static_cast<ScriptClock>(call.Int(0));
  return JS_NewUint32(call.context, WorldOf(guest).Mark(clock, guest.SiteInSearch()));
}

JSValue SpinUntil(ScriptGuest& guest, const NativeCall& call) {
  const double micros = call.Number(1);
  if (micros > static_cast<double>(Micros(Time::kMaxOffset / 4).count())) {
    return guest.Stop(EndReason::kResourceLimit,
                      absl::StrCat(PlacePrefix(guest), "this busy-wait would last for decades"));
  }
  WorldOf(guest).SpinUntil(call.Int(0), Micros(static_cast<int64_t>(micros)));
  guest.loop().CheckLimits();
  return guest.MustUnwind() ? guest.Unwind() : JS_UNDEFINED;
}

JSValue Random(ScriptGuest& guest, const NativeCall& call) {
  return JS_NewFloat64(call.context, WorldOf(guest).Random(guest.SiteInSearch()));
}

JSValue Entry(ScriptGuest& guest, const NativeCall& call) {
  return NewString(call.context, guest.sources().script().entry);
}

JSValue Arguments(ScriptGuest& guest, const NativeCall& call) {
  return NewStringArray(call.context, guest.sources().script().argv);
}

JSValue Environment(ScriptGuest& guest, const NativeCall& call) {
  const JSValue object = JS_NewObject(call.context);
  for (const auto& [name, value] : guest.sources().script().env) {
    JS_DefinePropertyValueStr(call.context, object, name.c_str(), NewString(call.context, value),
                              JS_PROP_C_W_E);
  }
  return object;
}

JSValue FilePaths(ScriptGuest& guest, const NativeCall& call) {
  return NewStringArray(call.context, std::views::keys(guest.sources().script().files));
}

JSValue HasFile(ScriptGuest& guest, const NativeCall& call) {
  return JS_NewBool(call.context, guest.sources().Content(call.String(0)) != nullptr ? 1 : 0);
}

JSValue FileText(ScriptGuest& guest, const NativeCall& call) {
  const std::string* content = guest.sources().Content(call.String(0));
  return content == nullptr ? JS_UNDEFINED : NewString(call.context, *content);
}

JSValue FileBytes(ScriptGuest& guest, const NativeCall& call) {
  const std::string* content = guest.sources().Content(call.String(0));
  if (content == nullptr) return JS_UNDEFINED;
  return JS_NewArrayBufferCopy(call.context, reinterpret_cast<const uint8_t*>(content->data()),
                               content->size());
}

JSValue ResolvePath(ScriptGuest& /*guest*/, const NativeCall& call) {
  std::string path = base::JoinPath(call.String(0), call.String(1));
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return NewString(call.context, path);
}

const Sources::Code& CodeOf(ScriptGuest& guest, const NativeCall& call, CodeKind kind) {
  const std::string path = call.String(0);
  const std::string* content = guest.sources().Content(path);
  return guest.sources().Compiled(path, content == nullptr ? std::string_view() : *content, kind);
}

JSValue SyntaxErrorOf(ScriptGuest& guest, const NativeCall& call) {
  const auto& code = CodeOf(guest, call, call.Bool(1) ? CodeKind::kModule : CodeKind::kCommonJs);
  return code.error ? NewString(call.context, *code.error) : JS_UNDEFINED;
}

JSValue LoadCommonJs(ScriptGuest& guest, const NativeCall& call) {
  return guest.Load(CodeOf(guest, call, CodeKind::kCommonJs));
}

JSValue SourceHas(ScriptGuest& guest, const NativeCall& call) {
  SourceFile* file = guest.sources().FindCompiled(call.String(0));
  const std::optional<bool> has = file == nullptr ? false : file->Has(call.String(1));
  return has ? JS_NewBool(call.context, *has ? 1 : 0) : JS_UNDEFINED;
}

JSValue ColumnInSource(ScriptGuest& guest, const NativeCall& call) {
  const SourceFile* file = guest.sources().FindCompiled(call.String(0));
  return JS_NewInt32(
      call.context, file == nullptr ? call.Int(2) : file->ColumnInSource(call.Int(1), call.Int(2)));
}

JSValue TextInSource(ScriptGuest& guest, const NativeCall& call) {
  const SourceFile* file = guest.sources().FindCompiled(call.String(0));
  const auto text = file == nullptr ? std::nullopt : file->TextInSource(call.String(1));
  return text ? NewString(call.context, *text) : JS_UNDEFINED;
}

JSValue PromiseState(ScriptGuest& guest, const NativeCall& call) {
  const Local result(call.context, JS_PromiseResult(call.context, call[0]));
  return guest.Pack(
      std::array{JS_NewInt32(call.context, JS_PromiseState(call.context, call[0])), result.get()});
}

}  // namespace

void BindCommon(JSContext* context, JSValue binding) {
  BindMembers(context, binding);
  JS_SetPropertyStr(context, binding, "cwd", NewString(context, kWorkingDirectory));
  // The boot module may call this one, so it takes no guest.
  JSCFunction* const class_id = [](JSContext* caller, JSValue, int, JSValue* values) {
    return JS_NewUint32(caller, JS_GetClassID(values[0]));
  };
  JS_SetPropertyStr(context, binding, "classId", JS_NewCFunction(context, class_id, "classId", 1));
  DefineNative<ScriptGuest, PromiseState>(context, binding, "promiseState");
  DefineNative<ScriptGuest, WriteChunk>(context, binding, "write");
  DefineNative<ScriptGuest, Unsupported>(context, binding, "unsupported");
  DefineNative<ScriptGuest, InvalidSource>(context, binding, "invalidSource");
  DefineNative<ScriptGuest, NoteAssumption>(context, binding, "noteAssumption");
  DefineNative<ScriptGuest, Searching>(context, binding, "searching");
  DefineNative<ScriptGuest, Warn>(context, binding, "warn");
  DefineNative<ScriptGuest, QueueMicrotask>(context, binding, "queueMicrotask", 1);
  DefineNative<ScriptGuest, ReadClock>(context, binding, "readClock");
  DefineNative<ScriptGuest, Mark>(context, binding, "mark");
  DefineNative<ScriptGuest, SpinUntil>(context, binding, "spinUntil");
  DefineNative<ScriptGuest, Random>(context, binding, "random");
  DefineNative<ScriptGuest, Entry>(context, binding, "entry");
  DefineNative<ScriptGuest, Arguments>(context, binding, "argv");
  DefineNative<ScriptGuest, Environment>(context, binding, "env");
  DefineNative<ScriptGuest, FilePaths>(context, binding, "filePaths");
  DefineNative<ScriptGuest, HasFile>(context, binding, "hasFile");
  DefineNative<ScriptGuest, FileText>(context, binding, "fileText");
  DefineNative<ScriptGuest, FileBytes>(context, binding, "fileBytes");
  DefineNative<ScriptGuest, ResolvePath>(context, binding, "resolvePath");
  DefineNative<ScriptGuest, SyntaxErrorOf>(context, binding, "syntaxErrorOf");
  DefineNative<ScriptGuest, SourceHas>(context, binding, "sourceHas");
  DefineNative<ScriptGuest, ColumnInSource>(context, binding, "columnInSource");
  DefineNative<ScriptGuest, TextInSource>(context, binding, "textInSource");
  DefineNative<ScriptGuest, LoadCommonJs>(context, binding, "loadCommonJs");
}

}  // namespace tickwise::engine
