#include "engine/js/member_bindings.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/js/quickjs/realm.h"
#include "engine/js/quickjs/recorded_members.h"
#include "engine/js/quickjs/state_digest.h"
#include "engine/js/quickjs/values.h"
#include "engine/js/script_guest.h"
#include "engine/js/source/assigned_built_ins.h"

namespace tickwise::engine {
namespace {

// A fallback is an empty object that lib/members/fallback.js puts into a prototype chain, right
// above an object of ours. So it hears of each name that the object lacks, and costs nothing for
// the names that it has. This is its state, which lives as long as the heap.
struct Fallback {
  RecordedMembers recorded;
  JSValue on_miss;
  // Undefined for a built-in of the language.
  JSValue owner;
};

JSClassID NewClassId() {
  JSClassID id = 0;
  return JS_NewClassID(&id);
}

// The second kind stands above a function, and is a function, so that `super()` gets through.
JSClassID FallbackClass(bool callable) {
  static const std::array kIds = {NewClassId(), NewClassId()};
  return kIds[callable ? 1 : 0];
}

const Fallback* FallbackOf(JSValue value) {
  const JSClassID id = JS_GetClassID(value);
  if (id != FallbackClass(false) && id != FallbackClass(true)) return nullptr;
  return static_cast<const Fallback*>(JS_GetOpaque(value, id));
}

// Whether the function that is `level` calls below the running one is our own JavaScript.
bool IsLibraryFrame(JSContext* context, int level) {
  const JSAtom file = JS_GetScriptOrModuleName(context, level);
  if (file == JS_ATOM_NULL) return false;
  const Local name(context, JS_AtomToValue(context, file));
  JS_FreeAtom(context, file);
  return Text(context, name.get()).view().starts_with("node:");
}

// As a recording spells it: a symbol is its description in brackets.
std::string NameOf(JSContext* context, JSAtom key) {
  const Local text(context, JS_AtomToString(context, key));
  const Text name(context, text.get());
  const bool is_symbol = JS_IsSymbol(Local(context, JS_AtomToValue(context, key)).get()) != 0;
  if (!is_symbol) return std::string(name.view());
  // These two have one name in all versions.
  if (name.view() == "Symbol.dispose") return "[nodejs.dispose]";
  if (name.view() == "Symbol.asyncDispose") return "[nodejs.asyncDispose]";
  return absl::StrCat("[", name.view(), "]");
}

int FindInFallback(JSContext* context, JSPropertyDescriptor* found, JSValue object, JSAtom key) {
  const Fallback& fallback = *FallbackOf(object);
  const std::string name = NameOf(context, key);
  if (name != "toJSON" && !fallback.recorded.Mentions(name)) return 0;
  const Local text(context, NewString(context, name));
  std::array arguments = {text.get(), JS_NewBool(context, IsLibraryFrame(context, 0) ? 1 : 0),
                          JS_NewBool(context, found == nullptr ? 1 : 0)};
  const Local given(context, JS_Call(context, fallback.on_miss, JS_UNDEFINED, arguments.size(),
                                     arguments.data()));
  if (given.threw()) return -1;
  if (!JS_IsObject(given.get())) return 0;
  if (found != nullptr) {
    *found = {.flags = JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE,
              .value = given.Property("value").Release(),
              .getter = given.Property("get").Release(),
              .setter = given.Property("set").Release()};
    if (JS_IsObject(found->getter)) found->flags = JS_PROP_GETSET | JS_PROP_CONFIGURABLE;
  }
  return 1;
}

// Gives the nearest one above `value` that has an owner, or null.
const Fallback* FindImitation(JSContext* context, JSValue value) {
  // QuickJS does not publish this id. Asking a proxy for its prototype would run a script's trap.
  static const JSClassID kProxyClass = [context] {
    constexpr std::string_view kSource = "new Proxy({}, {})";
    return JS_GetClassID(
        Local(context, JS_Eval(context, kSource.data(), kSource.size(), "node:proxy", 0)).get());
  }();
  while (JS_IsObject(value) && JS_GetClassID(value) != kProxyClass) {
    const Fallback* fallback = FallbackOf(value);
    if (fallback != nullptr && JS_IsString(fallback->owner)) return fallback;
    // The object below keeps it alive.
    value = Local(context, JS_GetPrototype(context, value)).get();
  }
  return nullptr;
}

// Tells the fallback of `object` that its properties are being listed, and adds none.
int NoteListing(JSContext* context, JSPropertyEnum** keys, uint32_t* count, JSValue object) {
  *keys = nullptr;
  *count = 0;
  const Fallback* fallback = FallbackOf(object);
  if (fallback == nullptr) fallback = FindImitation(context, object);
  if (fallback == nullptr) return 0;
  std::array arguments = {JS_UNDEFINED, JS_NewBool(context, IsLibraryFrame(context, 0) ? 1 : 0)};
  const Local noted(context, JS_Call(context, fallback->on_miss, JS_UNDEFINED, arguments.size(),
                                     arguments.data()));
  return noted.threw() ? -1 : 0;
}

JSValue ConstructParent(JSContext* context, JSValue fallback, JSValue new_target, int count,
                        JSValue* arguments, int flags) {
  const Local parent(context, JS_GetPrototype(context, fallback));
  return (flags & JS_CALL_FLAG_CONSTRUCTOR) == 0
             ? JS_Call(context, parent.get(), new_target, count, arguments)
             : JS_CallConstructor2(context, parent.get(), new_target, count, arguments);
}

// Each function that takes a recording has its name and an owner as its first two arguments.
RecordedMembers RecordedOf(const NativeCall& call) {
  return {FindLibraryFile(Text(call.context, call[0]).view()), Text(call.context, call[1]).view()};
}

JSValue DescribeMember(const NativeCall& call) {
  const std::string_view found =
      RecordedOf(call).Describe(Text(call.context, call[3]).view(), call.Int(2));
  return found.empty() ? JS_UNDEFINED : NewString(call.context, found);
}

JSValue RecordedNames(const NativeCall& call) {
  return NewStringArray(call.context, RecordedOf(call).Names(call.Int(2)));
}

// Unlike a loop in JavaScript, this makes none of the built-ins that QuickJS makes on first use.
JSValue UnrecordedKeys(const NativeCall& call) {
  const std::vector<std::string_view> recorded = RecordedOf(call).Names(call.Int(2));
  JSPropertyEnum* keys = nullptr;
  uint32_t count = 0;
  if (JS_GetOwnPropertyNames(call.context, &keys, &count, call[3],
                             JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK) < 0) {
    return JS_EXCEPTION;
  }
  const JSValue unrecorded = JS_NewArray(call.context);
  uint32_t size = 0;
  for (const JSPropertyEnum& key : std::span(keys, count)) {
    if (std::ranges::binary_search(recorded, NameOf(call.context, key.atom))) continue;
    JS_DefinePropertyValueUint32(call.context, unrecorded, size++,
                                 JS_AtomToValue(call.context, key.atom), JS_PROP_C_W_E);
  }
  JS_FreePropertyEnum(call.context, keys, count);
  JS_SetPropertyStr(call.context, unrecorded, "lacking",
                    JS_NewUint32(call.context, recorded.size() + size - count));
  return unrecorded;
}

JSValue InsertFallback(const NativeCall& call) {
  const JSValue target = call[2];
  const Local parent(call.context, JS_GetPrototype(call.context, target));
  const JSClassID id = FallbackClass(JS_IsFunction(call.context, target) != 0);
  const Local fallback(call.context, JS_NewObjectProtoClass(call.context, parent.get(), id));
  auto* state = static_cast<Fallback*>(js_malloc(call.context, sizeof(Fallback)));
  if (fallback.threw() || state == nullptr) return JS_EXCEPTION;
  std::construct_at(state, RecordedOf(call), JS_DupValue(call.context, call[3]),
                    call.Bool(4) ? JS_DupValue(call.context, call[1]) : JS_UNDEFINED);
  JS_SetOpaque(fallback.get(), state);
  JS_SetConstructorBit(call.context, fallback.get(), JS_IsConstructor(call.context, parent.get()));
  return JS_SetPrototype(call.context, target, fallback.get()) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

JSValue IsFallback(const NativeCall& call) {
  return JS_NewBool(call.context, FallbackOf(call[0]) != nullptr ? 1 : 0);
}

JSValue OwnerOf(const NativeCall& call) {
  const Fallback* fallback = FindImitation(call.context, call[0]);
  return fallback == nullptr ? JS_UNDEFINED : JS_DupValue(call.context, fallback->owner);
}

// Below this function are the one that asks, and then its caller.
JSValue CalledByLibrary(const NativeCall& call) {
  return JS_NewBool(call.context, IsLibraryFrame(call.context, 2) ? 1 : 0);
}

JSValue NoteGapHere(const NativeCall& call) {
  if (JS_GetContextOpaque(call.context) == nullptr) return JS_FALSE;
  ScriptGuest& guest = ScriptGuest::Of(call.context);
  const bool warns = call.Bool(2);
  if (!warns && !guest.loop().searching()) return JS_TRUE;
  const Site site = guest.RunningSite();
  const std::string place = site == kNoSite ? "" : " on " + guest.sources().Locate(site).phrase;
  const std::string clause =
      absl::StrCat("the script ", call.String(0), place, ", ", call.String(1));
  if (warns) guest.Warn(clause);
  guest.loop().world().NoteGap(clause);
  return JS_TRUE;
}

JSValue NoteGap(JSContext* context, JSValue /*receiver*/, int /*count*/, JSValue* arguments) {
  NoteGapWithLine(ScriptGuest::Of(context), Text(context, arguments[0]).view());
  return JS_UNDEFINED;
}

// Finding the line is costly, so `held[0]`, an object, remembers the clauses of this run. `held[1]`
// is NoteGap, since QuickJS gives no stack trace inside a function that holds values.
JSValue NoteGapOnce(JSContext* context, JSValue /*receiver*/, int /*count*/, JSValue* arguments,
                    int /*magic*/, JSValue* held) {
  if (!ScriptGuest::Of(context).loop().searching()) return JS_UNDEFINED;
  const std::string clause(Text(context, arguments[0]).view());
  if (!JS_IsUndefined(JS_GetPropertyStr(context, held[0], clause.c_str()))) return JS_UNDEFINED;
  JS_SetPropertyStr(context, held[0], clause.c_str(), JS_TRUE);
  return JS_Call(context, held[1], JS_UNDEFINED, 1, arguments);
}

JSValue AssignedBuiltIns(const NativeCall& call) {
  const std::string* text = ScriptGuest::Of(call.context).sources().Content(call.String(0));
  return NewStringArray(call.context, FindAssignedBuiltIns(text == nullptr ? "" : *text));
}

template <JSValue (*kFunction)(const NativeCall&)>
void Define(JSContext* context, JSValue binding, const char* name) {
  JSCFunction* const function = [](JSContext* caller, JSValue receiver, int count,
                                   JSValue* values) {
    return kFunction({caller, receiver, {values, static_cast<size_t>(count)}});
  };
  JS_SetPropertyStr(context, binding, name, JS_NewCFunction(context, function, name, 0));
}

}  // namespace

void BindMembers(JSContext* context, JSValue binding) {
  static JSClassExoticMethods methods = [] {
    JSClassExoticMethods made = *DoubtListing();
    made.get_own_property = FindInFallback;
    return made;
  }();
  for (const bool callable : {false, true}) {
    const JSClassDef definition{"Object", nullptr, nullptr, callable ? ConstructParent : nullptr,
                                &methods};
    JS_NewClass(JS_GetRuntime(context), FallbackClass(callable), &definition);
  }
  // The first call runs code, which must not meet a script's own `Proxy`.
  FindImitation(context, JS_UNDEFINED);
  Define<DescribeMember>(context, binding, "describeMember");
  Define<RecordedNames>(context, binding, "recordedNames");
  Define<UnrecordedKeys>(context, binding, "unrecordedKeys");
  Define<InsertFallback>(context, binding, "insertFallback");
  Define<IsFallback>(context, binding, "isFallback");
  Define<OwnerOf>(context, binding, "ownerOf");
  Define<CalledByLibrary>(context, binding, "calledByLibrary");
  Define<NoteGapHere>(context, binding, "noteGapHere");
  Define<AssignedBuiltIns>(context, binding, "assignedBuiltIns");
  std::array held = {JS_NewObjectProto(context, JS_NULL),
                     JS_NewCFunction(context, NoteGap, "noteGap", 1)};
  JS_SetPropertyStr(context, binding, "noteGap",
                    JS_NewCFunctionData(context, NoteGapOnce, 1, 0, held.size(), held.data()));
}

void NoteGapWithLine(ScriptGuest& guest, std::string_view clause) {
  const Site site = guest.RunningSite();
  guest.loop().world().NoteGap(
      site == kNoSite ? std::string(clause)
                      : absl::StrCat(clause, " (", guest.sources().Locate(site).phrase, ")"));
}

bool AddStateOfFallback(JSValue object, StateDigest& digest) {
  const Fallback* fallback = FallbackOf(object);
  if (fallback == nullptr) return false;
  digest.Add(fallback->on_miss);
  digest.Add(fallback->owner);
  return true;
}

JSClassExoticMethods* DoubtListing() {
  static JSClassExoticMethods methods = [] {
    JSClassExoticMethods made{};
    made.get_own_property_names = NoteListing;
    return made;
  }();
  return &methods;
}

}  // namespace tickwise::engine
