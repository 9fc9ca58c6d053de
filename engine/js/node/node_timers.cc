#include "engine/js/node/node_timers.h"

#include <array>
#include <bit>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "engine/js/member_bindings.h"
#include "engine/js/quickjs/state_digest.h"

namespace tickwise::engine {
namespace {

// What Timeout and Immediate share. The guest holds the object while it is queued.
struct Scheduled {
  JSValue function;
  JSValue arguments;
  // 0 while it is not held.
  CallbackId id;
};

struct TimeoutState : Scheduled {
  Timers* timers;
  TimerId timer;
};

struct ImmediateState : Scheduled {
  ImmediateId immediate;
  bool refed;
  bool destroyed;
};

template <typename State>
JSClassID ClassOf() {
  static const JSClassID id = [] {
    JSClassID made = 0;
    return JS_NewClassID(&made);
  }();
  return id;
}

// Null for any other value.
template <typename State>
State* StateOf(JSValue object) {
  return static_cast<State*>(JS_GetOpaque(object, ClassOf<State>()));
}

template <typename State>
void Finalize(JSRuntime* runtime, JSValue object) {
  auto* state = StateOf<State>(object);
  if (state == nullptr) return;
  JS_FreeValueRT(runtime, state->function);
  JS_FreeValueRT(runtime, state->arguments);
  if constexpr (std::is_same_v<State, TimeoutState>) state->timers->Release(state->timer);
  js_free_rt(runtime, state);
}

template <typename State>
void MarkMembers(JSRuntime* runtime, JSValue object, JS_MarkFunc* mark) {
  const auto* state = StateOf<State>(object);
  if (state == nullptr) return;
  JS_MarkValue(runtime, state->function, mark);
  JS_MarkValue(runtime, state->arguments, mark);
}

// Gives the prototype.
template <typename State>
JSValue DefineClass(JSContext* context, JSValue binding, const char* name) {
  const JSClassDef definition{name, Finalize<State>, MarkMembers<State>, nullptr, DoubtListing()};
  JS_NewClass(JS_GetRuntime(context), ClassOf<State>(), &definition);
  const JSValue prototype = JS_NewObject(context);
  JS_SetClassProto(context, ClassOf<State>(), prototype);
  JS_SetPropertyStr(context, binding, name, JS_DupValue(context, prototype));
  return prototype;
}

// The new object is held. Null if memory ran out.
template <typename State>
State* NewScheduled(NodeGuest& guest, JSValue function, std::span<const JSValue> arguments) {
  JSContext* context = guest.context();
  const Local object(context, JS_NewObjectClass(context, static_cast<int>(ClassOf<State>())));
  auto* state = static_cast<State*>(js_mallocz(context, sizeof(State)));
  if (object.threw() || state == nullptr) return nullptr;
  state->function = JS_DupValue(context, function);
  state->arguments = guest.Pack(arguments);
  state->id = guest.Hold(object.get());
  JS_SetOpaque(object.get(), state);
  return state;
}

JSValue Self(const NativeCall& call) { return JS_DupValue(call.context, call.receiver); }

JSValue DoubtReceiver(NodeGuest& guest, const NativeCall& call) {
  const Local noted(call.context, guest.CallHook("doubtTimerReceiver"));
  return noted.threw() ? JS_EXCEPTION : Self(call);
}

void SetFunction(JSContext* context, Scheduled& state, JSValue function) {
  JS_FreeValue(context, std::exchange(state.function, JS_DupValue(context, function)));
}

void HoldAgain(NodeGuest& guest, TimeoutState& state, JSValue object) {
  if (state.id == 0) state.timer->callback.id = state.id = guest.Hold(object);
}

JSValue RefuseCallback(NodeGuest& guest, const NativeCall& call, std::string_view name) {
  return guest.CallHook("refuseTimer",
                        {NewString(call.context, name), JS_DupValue(call.context, call[0])});
}

// What a test runner schedules has no site, since no line of the user's stands for it.
template <bool kRepeats, bool kRefed, bool kHasSite = true>
JSValue StartTimer(NodeGuest& guest, const NativeCall& call) {
  if (JS_IsFunction(call.context, call[0]) == 0) {
    return RefuseCallback(guest, call, kRepeats ? "setInterval" : "setTimeout");
  }
  double delay = 1;
  if (!JS_IsUndefined(call[1]) && JS_ToFloat64(call.context, &delay, call[1]) < 0) {
    return JS_EXCEPTION;
  }
  if (CoerceDelay(delay) != delay && !(delay >= 0 && delay < 1)) {
    const Local warned(call.context,
                       guest.CallHook("warnOfDelay", {JS_NewFloat64(call.context, delay)}));
    if (warned.threw()) return JS_EXCEPTION;
  }
  const Site site = kHasSite ? guest.CurrentSite() : kNoSite;
  auto* state = NewScheduled<TimeoutState>(guest, call[0], call.From(2));
  if (state == nullptr) return guest.Unwind();
  state->timers = &guest.node().timers();
  state->timer =
      state->timers->Start(delay, {.repeats = kRepeats, .refed = kRefed}, state->id, site);
  return JS_DupValue(call.context, guest.Held(state->id));
}

JSValue ClearTimer(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<TimeoutState>(call[0]);
  if (state == nullptr)
    return guest.CallHook("clearTimerById", {JS_DupValue(call.context, call[0])});
  state->timers->Clear(state->timer);
  SetFunction(call.context, *state, JS_NULL);
  return JS_UNDEFINED;
}

JSValue RefreshTimer(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<TimeoutState>(call.receiver);
  if (state == nullptr) return DoubtReceiver(guest, call);
  HoldAgain(guest, *state, call.receiver);
  state->timers->Refresh(state->timer, guest.CurrentSite());
  return Self(call);
}

template <bool kRefed>
JSValue SetTimerRef(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<TimeoutState>(call.receiver);
  if (state == nullptr) return DoubtReceiver(guest, call);
  // Before Node 11, unref() can start a handle for a timer that had none.
  if (!guest.node().profile().drains_between_callbacks) HoldAgain(guest, *state, call.receiver);
  state->timers->SetRef(state->timer, kRefed, guest.SiteInSearch());
  return Self(call);
}

template <bool kHasSite>
JSValue StartImmediate(NodeGuest& guest, const NativeCall& call) {
  if (JS_IsFunction(call.context, call[0]) == 0) return RefuseCallback(guest, call, "setImmediate");
  const Site site = kHasSite ? guest.CurrentSite() : kNoSite;
  auto* state = NewScheduled<ImmediateState>(guest, call[0], call.From(1));
  if (state == nullptr) return guest.Unwind();
  state->refed = true;
  state->immediate = guest.node().immediates().Add(state->id, site);
  return JS_DupValue(call.context, guest.Held(state->id));
}

JSValue ClearImmediate(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<ImmediateState>(call[0]);
  if (state == nullptr && call.Bool(0)) {
    return guest.CallHook("clearOtherAsImmediate", {JS_DupValue(call.context, call[0])});
  }
  if (state == nullptr || std::exchange(state->destroyed, true)) return JS_UNDEFINED;
  guest.node().immediates().Clear(state->immediate);
  SetFunction(call.context, *state, JS_NULL);
  guest.Release(state->id);
  return JS_UNDEFINED;
}

template <bool kRefed>
JSValue SetImmediateRef(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<ImmediateState>(call.receiver);
  if (state == nullptr) return DoubtReceiver(guest, call);
  if (!state->destroyed) {
    state->refed = kRefed;
    guest.node().immediates().SetRef(state->immediate, kRefed);
  }
  return Self(call);
}

// [function, arguments, refed, destroyed], and for a Timeout also its delay and whether it repeats.
JSValue ReadTimerState(NodeGuest& guest, const NativeCall& call) {
  const auto flag = [&](bool value) { return JS_NewBool(call.context, value ? 1 : 0); };
  if (const auto* state = StateOf<TimeoutState>(call[0])) {
    const Timer& timer = *state->timer;
    return guest.Pack(std::array{state->function, state->arguments, flag(timer.refed),
                                 flag(timer.destroyed), JS_NewFloat64(call.context, timer.delay_ms),
                                 flag(timer.repeats)});
  }
  const auto* state = StateOf<ImmediateState>(call[0]);
  if (state == nullptr) return JS_NewArray(call.context);
  return guest.Pack(std::array{state->function, state->arguments,
                               flag(state->refed && !state->destroyed), flag(state->destroyed)});
}

// Takes a Timeout, its function, its delay and whether it repeats.
JSValue WriteTimerState(NodeGuest& guest, const NativeCall& call) {
  auto* state = StateOf<TimeoutState>(call[0]);
  if (state == nullptr) return JS_UNDEFINED;
  // If the timers phase has already picked this timer, the new callback makes it run after all.
  HoldAgain(guest, *state, call[0]);
  SetFunction(call.context, *state, call[1]);
  const double delay = call.Number(2);
  state->timer->has_callback = call.Bool(1);
  state->timer->delay_ms = delay < 0 ? Timer::kUnenrolled : CoerceDelay(delay);
  state->timer->repeats = call.Bool(3);
  return JS_UNDEFINED;
}

}  // namespace

void BindNodeTimers(JSContext* context, JSValue binding) {
  const JSValue timeout = DefineClass<TimeoutState>(context, binding, "timeoutPrototype");
  DefineNative<NodeGuest, RefreshTimer>(context, timeout, "refresh");
  DefineNative<NodeGuest, SetTimerRef<true>>(context, timeout, "ref");
  DefineNative<NodeGuest, SetTimerRef<false>>(context, timeout, "unref");
  const JSValue immediate = DefineClass<ImmediateState>(context, binding, "immediatePrototype");
  DefineNative<NodeGuest, SetImmediateRef<true>>(context, immediate, "ref");
  DefineNative<NodeGuest, SetImmediateRef<false>>(context, immediate, "unref");

  DefineNative<NodeGuest, StartTimer<false, true>>(context, binding, "setTimeout", 2);
  DefineNative<NodeGuest, StartTimer<true, true>>(context, binding, "setInterval", 2);
  DefineNative<NodeGuest, StartTimer<false, false>>(context, binding, "setUnrefTimeout", 2);
  DefineNative<NodeGuest, StartTimer<true, false>>(context, binding, "setUnrefInterval", 2);
  DefineNative<NodeGuest, StartTimer<false, true, false>>(context, binding, "setRunnerTimeout", 2);
  DefineNative<NodeGuest, StartImmediate<true>>(context, binding, "setImmediate", 1);
  DefineNative<NodeGuest, StartImmediate<false>>(context, binding, "setRunnerImmediate", 1);
  DefineNative<NodeGuest, ClearTimer>(context, binding, "clearTimeout", 1);
  DefineNative<NodeGuest, ClearTimer>(context, binding, "clearInterval", 1);
  DefineNative<NodeGuest, ClearImmediate>(context, binding, "clearImmediate", 1);
  DefineNative<NodeGuest, ReadTimerState>(context, binding, "readTimerState");
  DefineNative<NodeGuest, WriteTimerState>(context, binding, "writeTimerState");
}

JSValue RunTimeout(NodeGuest& guest, CallbackId id) {
  const JSValue object = guest.Held(id);
  const auto* state = StateOf<TimeoutState>(object);
  return guest.Apply(state->function, object, state->arguments);
}

JSValue RunImmediate(NodeGuest& guest, CallbackId id) {
  const JSValue object = guest.Held(id);
  auto* state = StateOf<ImmediateState>(object);
  state->destroyed = true;
  const JSValue result = guest.Apply(state->function, object, state->arguments);
  SetFunction(guest.context(), *state, JS_NULL);
  guest.Release(id);
  return result;
}

JSValue FunctionOf(JSValue held) {
  const Scheduled* state = StateOf<TimeoutState>(held);
  if (state == nullptr) state = StateOf<ImmediateState>(held);
  return state == nullptr ? held : state->function;
}

bool AddStateOfTimer(JSValue object, StateDigest& digest) {
  const auto* timeout = StateOf<TimeoutState>(object);
  const auto* immediate = StateOf<ImmediateState>(object);
  const Scheduled* scheduled = timeout;
  if (timeout != nullptr) {
    const Timer& timer = *timeout->timer;
    digest.AddNumber(std::bit_cast<uint64_t>(timer.delay_ms));
    for (const bool flag : {timer.repeats, timer.has_callback, timer.refed, timer.destroyed}) {
      digest.AddNumber(flag);
    }
  } else if (immediate != nullptr) {
    scheduled = immediate;
    for (const bool flag : {immediate->refed, immediate->destroyed}) digest.AddNumber(flag);
  } else {
    return false;
  }
  digest.Add(scheduled->function);
  digest.Add(scheduled->arguments);
  return true;
}

void ReleaseIdleTimeout(NodeGuest& guest, CallbackId id) {
  StateOf<TimeoutState>(guest.Held(id))->id = 0;
  guest.Release(id);
}

}  // namespace tickwise::engine
