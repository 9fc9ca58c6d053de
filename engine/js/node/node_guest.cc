#include "engine/js/node/node_guest.h"

#include <unistd.h>

#include <array>
#include <cstdint>
#include <optional>

#include "engine/js/common_bindings.h"
#include "engine/js/member_bindings.h"
#include "engine/js/node/es_modules.h"
#include "engine/js/node/module_bindings.h"
#include "engine/js/node/node_timers.h"
#include "engine/js/quickjs/state_digest.h"

namespace tickwise::engine {
namespace {

JSValue NextTick(NodeGuest& guest, const NativeCall& call) {
  if (JS_IsFunction(call.context, call[0]) == 0) {
    return guest.CallHook("refuseTick", {JS_DupValue(call.context, call[0])});
  }
  if (!guest.node().exiting()) {
    guest.node().ticks().Add(guest.Hold(call[0], call.From(1)), guest.CurrentSite());
  }
  return JS_UNDEFINED;
}

JSValue ExitCode(NodeGuest& guest, const NativeCall& call) {
  if (!call.arguments.empty()) guest.loop().set_exit_code(call.Int(0));
  return JS_NewInt32(call.context, guest.loop().exit_code());
}

JSValue Exiting(NodeGuest& guest, const NativeCall& call) {
  if (call.Bool(0)) guest.node().set_exiting();
  return JS_NewBool(call.context, guest.node().exiting() ? 1 : 0);
}

JSValue ExitNow(NodeGuest& guest, const NativeCall& /*call*/) {
  return guest.Stop(EndReason::kExited, "");
}

JSValue StartPoolJobs(NodeGuest& guest, const NativeCall& call) {
  const IoRequest request{.jobs = call.Int(0),
                          .latency = call.Bool(1) ? guest.sources().script().io_latency : Micros(0),
                          .is_continued = call.Bool(3)};
  const IoId io = guest.node().io().Start(request, guest.Hold(call[2]), guest.CurrentSite());
  return JS_NewUint32(call.context, io.operation.value_or(0));
}

JSValue TakeFinishedJobs(NodeGuest& guest, const NativeCall& call) {
  const JSValue array = JS_NewArray(call.context);
  uint32_t index = 0;
  for (const OperationId id : guest.node().io().TakeFinishedJobs()) {
    JS_DefinePropertyValueUint32(call.context, array, index++, JS_NewUint32(call.context, id),
                                 JS_PROP_C_W_E);
  }
  return array;
}

JSValue SplitsFileCalls(NodeGuest& guest, const NativeCall& call) {
  return JS_NewBool(call.context, guest.loop().world().SplitsFileCalls() ? 1 : 0);
}

JSValue LendBuffer(NodeGuest& guest, const NativeCall& call) {
  return JS_NewBool(call.context, guest.loop().world().LendBuffer() ? 1 : 0);
}

JSValue NoteFileJobsMatter(NodeGuest& guest, const NativeCall& /*call*/) {
  guest.loop().world().NoteFileJobsMatter();
  return JS_UNDEFINED;
}

JSValue FillPipe(NodeGuest& guest, const NativeCall& call) {
  World& world = guest.loop().world();
  OutputPipe& pipe = guest.pipe(call.Int(0));
  const bool is_stdout = call.Int(0) == STDOUT_FILENO;
  const int64_t before = pipe.bytes();
  const std::optional<int64_t> room = pipe.Count(
      JS_IsString(call[1]) ? std::ssize(Text(call.context, call[1]).view()) : call.Int(1));
  // The loop will not turn again to finish a write.
  if (is_stdout && guest.node().exiting()) pipe.Doubt(world);
  if (!room || !is_stdout || !call.Bool(2)) return JS_UNDEFINED;
  const PipeWrite end = world.OverfillPipe(before + *room);
  if (end == PipeWrite::kAtOnce) return JS_UNDEFINED;
  return guest.Pack(std::array{JS_NewInt64(call.context, *room),
                               JS_NewBool(call.context, end == PipeWrite::kWhenRead ? 1 : 0)});
}

JSValue DoubtPipe(NodeGuest& guest, const NativeCall& call) {
  guest.pipe(call.Int(0)).Doubt(guest.loop().world());
  return JS_UNDEFINED;
}

JSValue AwaitPipe(NodeGuest& guest, const NativeCall& call) {
  const IoRequest request{.kind =
                              call.Bool(0) ? IoRequest::Kind::kSocket : IoRequest::Kind::kPending};
  guest.node().io().Start(request, guest.Hold(call[1]), guest.CurrentSite());
  return JS_UNDEFINED;
}

JSValue FollowContexts(NodeGuest& guest, const NativeCall& call) {
  guest.async_context().Follow(call.Bool(0));
  return JS_UNDEFINED;
}

JSValue CurrentContext(NodeGuest& guest, const NativeCall& call) {
  if (!call.arguments.empty()) guest.async_context().set_current(call.Int(0));
  return JS_NewUint32(call.context, guest.async_context().current());
}

PortId PortOf(const NativeCall& call) { return static_cast<PortId>(call.Int(0)); }

JSValue OpenPort(NodeGuest& guest, const NativeCall& call) {
  return JS_NewUint32(call.context, static_cast<uint32_t>(guest.node().ports().Open()));
}

JSValue SetPortReceiving(NodeGuest& guest, const NativeCall& call) {
  guest.node().ports().SetReceiving(PortOf(call), call.Bool(1));
  return JS_UNDEFINED;
}

JSValue SetPortRef(NodeGuest& guest, const NativeCall& call) {
  guest.node().ports().SetRef(PortOf(call), call.Bool(1));
  return JS_UNDEFINED;
}

template <void (Ports::*kQueue)(PortId, CallbackId, Site)>
JSValue QueueOnPort(NodeGuest& guest, const NativeCall& call) {
  (guest.node().ports().*kQueue)(PortOf(call), guest.Hold(call[1]), guest.CurrentSite());
  return JS_UNDEFINED;
}

void BindNode(JSContext* context, JSValue binding) {
  BindCommon(context, binding);
  BindEsModules(context, binding);
  BindModuleLookup(context, binding);
  BindNodeTimers(context, binding);
  DefineNative<NodeGuest, FollowContexts>(context, binding, "followContexts");
  DefineNative<NodeGuest, CurrentContext>(context, binding, "currentContext");
  BindTestLog(context, binding);
  DefineNative<NodeGuest, NextTick>(context, binding, "nextTick", 1);
  DefineNative<NodeGuest, ExitCode>(context, binding, "exitCode");
  DefineNative<NodeGuest, Exiting>(context, binding, "exiting");
  DefineNative<NodeGuest, ExitNow>(context, binding, "exit");
  DefineNative<NodeGuest, StartPoolJobs>(context, binding, "startPoolJobs");
  DefineNative<NodeGuest, TakeFinishedJobs>(context, binding, "takeFinishedJobs");
  DefineNative<NodeGuest, SplitsFileCalls>(context, binding, "splitsFileCalls");
  DefineNative<NodeGuest, NoteFileJobsMatter>(context, binding, "noteFileJobsMatter");
  DefineNative<NodeGuest, LendBuffer>(context, binding, "lendBuffer");
  DefineNative<NodeGuest, FillPipe>(context, binding, "fillPipe");
  DefineNative<NodeGuest, DoubtPipe>(context, binding, "doubtPipe");
  DefineNative<NodeGuest, AwaitPipe>(context, binding, "awaitPipe");
  DefineNative<NodeGuest, OpenPort>(context, binding, "openPort");
  DefineNative<NodeGuest, SetPortReceiving>(context, binding, "setPortReceiving");
  DefineNative<NodeGuest, SetPortRef>(context, binding, "setPortRef");
  DefineNative<NodeGuest, QueueOnPort<&Ports::Post>>(context, binding, "postToPort");
  DefineNative<NodeGuest, QueueOnPort<&Ports::PostCloseNotice>>(context, binding,
                                                                "postCloseNotice");
  DefineNative<NodeGuest, QueueOnPort<&Ports::Close>>(context, binding, "closePort");
}

// Null unless it is one of the events of `process` that the loop emits.
const char* ProcessEventName(CallbackKind kind) {
  if (kind == CallbackKind::kBeforeExit) return "beforeExit";
  if (kind == CallbackKind::kExit) return "exit";
  return kind == CallbackKind::kUncaughtException ? "uncaughtException" : nullptr;
}

}  // namespace

const Realm::Platform NodeGuest::kPlatform = {.boot_module = "node/boot", .bind = BindNode};

NodeGuest::NodeGuest(Realm& realm, Sources& sources, NodeLoop& loop)
    : ScriptGuest(realm, sources, loop), node_(loop) {}

RunResult NodeGuest::RunToEnd() {
  node_.Start(*this, kNoCallback);
  if (JS_ToBool(context(), CallHook("entryIsModule")) > 0) node_.TreatMainAsModule();
  RunResult result = node_.RunToEnd();
  // These ends drop what the pipe has not taken.
  const bool drops = result.reason == EndReason::kExited || result.reason == EndReason::kFatalError;
  if (drops && !node_.world().IgnoresOutput()) stdout_.Doubt(node_.world());
  // A parent process sees only the low byte of an exit code.
  result.exit_code &= 0xFF;
  test_log_.WriteTo(result);
  return result;
}

std::string NodeGuest::Label(CallbackKind kind, CallbackId id) const {
  if (const char* name = ProcessEventName(kind)) return name;
  return id == kNoCallback ? ScriptGuest::Label(kind, id) : NameOf(FunctionOf(Held(id)));
}

std::optional<Callback> NodeGuest::Listener(CallbackKind kind) {
  // An unfinished write would keep the loop alive for the unref'd work that is left.
  if (kind == CallbackKind::kBeforeExit && node_.PendingCount() > 0) {
    stdout_.Doubt(node_.world());
    stderr_.Doubt(node_.world());
  }
  const JSValue listens = CallHook("listens", {NewString(context(), ProcessEventName(kind))});
  return JS_ToBool(context(), listens) > 0 ? std::optional(Callback{}) : std::nullopt;
}

void NodeGuest::OnTimerIdle(CallbackId id) { ReleaseIdleTimeout(*this, id); }

void NodeGuest::ReportFatalError() { CallHook("reportFatalError"); }

void NodeGuest::AppendLiveTimes(std::vector<Time>& times) const {
  if (test_log_.stopwatch) times.push_back(*test_log_.stopwatch);
}

std::optional<uint64_t> NodeGuest::DigestState(std::span<const CallbackId> waiting) {
  // A pipe that is close to full can hold a script up, and then the amount of output counts.
  if (stdout_.bytes() + stderr_.bytes() > kLeastPipeCapacity / 2) return std::nullopt;
  // The digest does not see which context each callback has.
  if (async_context().is_following()) return std::nullopt;
  StateDigest digest(context());
  digest.Add(realm().hooks());
  for (const CallbackId id : waiting) {
    digest.Add(Held(id));
    digest.Add(HeldArguments(id));
  }
  return digest.Finish([](JSValue object, StateDigest& same) {
    return AddStateOfTimer(object, same) || AddStateOfFallback(object, same);
  });
}

std::optional<Callback> NodeGuest::NextRejectionEvent() {
  if (!may_have_rejections_) return std::nullopt;
  const Local next(context(), CallHook("nextRejectionEvent"));
  if (JS_IsFunction(context(), next.get()) != 0) return Callback{.id = Hold(next.get())};
  may_have_rejections_ = JS_ToBool(context(), next.get()) > 0;
  return std::nullopt;
}

JSValue NodeGuest::Dispatch(const Event& event) {
  switch (event.kind) {
    case CallbackKind::kMain:
      return CallHook("main");
    case CallbackKind::kTimeout:
    case CallbackKind::kInterval:
      return RunTimeout(*this, event.callback.id);
    case CallbackKind::kImmediate:
      return RunImmediate(*this, event.callback.id);
    case CallbackKind::kBeforeExit:
    case CallbackKind::kExit:
    case CallbackKind::kUncaughtException:
      return CallHook(ProcessEventName(event.kind));
    default:
      return ScriptGuest::Dispatch(event);
  }
}

void NodeGuest::TrackRejection(JSValue promise, JSValue reason, bool handled) {
  may_have_rejections_ = true;
  if (!handled) node_.ticks().NoteRejection();
  const Local noted(context(),
                    CallHook(handled ? "noteHandled" : "noteRejection",
                             {JS_DupValue(context(), promise), JS_DupValue(context(), reason)}));
}

}  // namespace tickwise::engine
