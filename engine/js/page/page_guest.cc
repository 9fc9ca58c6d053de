#include "engine/js/page/page_guest.h"

#include <cstdint>
#include <string>

#include "engine/js/common_bindings.h"

namespace tickwise::engine {
namespace {

JSValue StartPageTimer(PageGuest& guest, const NativeCall& call) {
  return JS_NewUint32(call.context,
                      guest.page().timers().Start(call.Number(1), call.Bool(2), guest.Hold(call[0]),
                                                  guest.CurrentSite()));
}

JSValue ClearPageTimer(PageGuest& guest, const NativeCall& call) {
  guest.page().timers().Clear(call.Int(0));
  return JS_UNDEFINED;
}

template <TaskSource kSource, CallbackKind kKind>
JSValue QueuePageTask(PageGuest& guest, const NativeCall& call) {
  guest.page().QueueTask(kSource, kKind, guest.Hold(call[0]), guest.CurrentSite());
  return JS_UNDEFINED;
}

JSValue QueueAbortTimeout(PageGuest& guest, const NativeCall& call) {
  guest.page().QueueAbortTimeout(Millis(call.Int(1)), guest.Hold(call[0]), guest.CurrentSite());
  return JS_UNDEFINED;
}

JSValue QueuePortMessage(PageGuest& guest, const NativeCall& call) {
  const MessageRank rank{.posted = static_cast<uint32_t>(call.Int(1)),
                         .queued_by_chromium = static_cast<uint32_t>(call.Int(2))};
  guest.page().QueuePortMessage(rank, guest.Hold(call[0]), guest.CurrentSite());
  return JS_UNDEFINED;
}

JSValue StartRequest(PageGuest& guest, const NativeCall& call) {
  const Micros latency = call.Bool(1) ? guest.sources().script().io_latency : Micros(0);
  guest.page().StartRequest(latency, guest.Hold(call[0]), guest.CurrentSite());
  return JS_UNDEFINED;
}

JSValue RequestFrame(PageGuest& guest, const NativeCall& call) {
  return JS_NewUint32(call.context,
                      guest.page().RequestFrame(guest.Hold(call[0]), guest.CurrentSite()));
}

JSValue CancelFrame(PageGuest& guest, const NativeCall& call) {
  if (const std::optional<CallbackId> id = guest.page().CancelFrame(call.Int(0))) {
    guest.Release(*id);
  }
  return JS_UNDEFINED;
}

JSValue FrameNumber(PageGuest& guest, const NativeCall& call) {
  return JS_NewInt64(call.context, static_cast<int64_t>(guest.page().event().iteration));
}

JSValue ErrorsFollowMicrotasks(PageGuest& guest, const NativeCall& call) {
  const bool follow = guest.page().FollowsStandard(BrowserLoop::Dispute::kErrorBeforeMicrotasks);
  return JS_NewBool(call.context, follow ? 1 : 0);
}

template <TaskSource kSource, CallbackKind kKind>
void DefineQueue(JSContext* context, JSValue binding, const char* name) {
  DefineNative<PageGuest, QueuePageTask<kSource, kKind>>(context, binding, name);
}

void BindPage(JSContext* context, JSValue binding) {
  using enum TaskSource;
  BindCommon(context, binding);
  DefineNative<PageGuest, StartPageTimer>(context, binding, "startPageTimer");
  DefineNative<PageGuest, ClearPageTimer>(context, binding, "clearPageTimer");
  DefineNative<PageGuest, QueueAbortTimeout>(context, binding, "queueAbortTimeout");
  DefineNative<PageGuest, QueuePortMessage>(context, binding, "queuePortMessage");
  DefineNative<PageGuest, StartRequest>(context, binding, "startRequest");
  DefineNative<PageGuest, RequestFrame>(context, binding, "requestFrame");
  DefineNative<PageGuest, CancelFrame>(context, binding, "cancelFrame");
  DefineNative<PageGuest, FrameNumber>(context, binding, "frameNumber");
  DefineNative<PageGuest, ErrorsFollowMicrotasks>(context, binding, "errorsFollowMicrotasks");
  DefineQueue<kLoading, CallbackKind::kDomEvent>(context, binding, "queueLoadTask");
  DefineQueue<kDomManipulation, CallbackKind::kDomEvent>(context, binding, "queueDomTask");
  DefineQueue<kPostedMessage, CallbackKind::kMessage>(context, binding, "queueWindowMessage");
  DefineQueue<kDomManipulation, CallbackKind::kRejection>(context, binding, "queueRejectionTask");
}

}  // namespace

const Realm::Platform PageGuest::kPlatform = {.boot_module = "browser/boot", .bind = BindPage};

PageGuest::PageGuest(Realm& realm, Sources& sources, std::span<const UserEvent> user_events,
                     BrowserLoop& loop)
    : ScriptGuest(realm, sources, loop), user_events_(user_events), page_(loop) {}

RunResult PageGuest::RunToEnd() {
  page_.Start(*this, kNoCallback);
  return page_.RunToEnd();
}

JSValue PageGuest::RunMain() {
  const std::string& entry = sources().script().entry;
  if (entry.ends_with(".mjs")) {
    return Stop(EndReason::kUnsupported, "Tickwise does not model ES modules in a page");
  }
  if (Local(context(), CallHook("prepareDeclarations")).threw()) return JS_EXCEPTION;
  for (const UserEvent& event : user_events_) {
    const Local task(context(), CallHook("userEventTask", {NewString(context(), event.target),
                                                           NewString(context(), event.type)}));
    if (task.threw()) return JS_EXCEPTION;
    page_.QueueTaskAt(Time() + event.time, TaskSource::kUserInteraction, Hold(task.get()), kNoSite);
  }
  return Load(sources().Compiled(entry, *sources().Content(entry), CodeKind::kClassicScript));
}

JSValue PageGuest::Dispatch(const Event& event) {
  if (event.kind == CallbackKind::kMain) return RunMain();
  // The loop says when it is done with a timer.
  if (event.kind == CallbackKind::kTimeout || event.kind == CallbackKind::kInterval) {
    return Apply(Held(event.callback.id), JS_UNDEFINED, JS_UNDEFINED);
  }
  return ScriptGuest::Dispatch(event);
}

std::optional<Callback> PageGuest::CallbackFrom(const char* hook) {
  const Local function(context(), CallHook(hook));
  if (JS_IsFunction(context(), function.get()) == 0) return std::nullopt;
  const Event& last = page_.event();
  return Callback{Hold(function.get()), last.callback.site, static_cast<uint32_t>(last.sequence)};
}

std::optional<Callback> PageGuest::Listener(CallbackKind /*kind*/) {
  return CallbackFrom("nextStep");
}

std::optional<Callback> PageGuest::NextRejectionEvent() { return CallbackFrom("rejectionTask"); }

void PageGuest::TrackRejection(JSValue promise, JSValue reason, bool handled) {
  const Local noted(context(),
                    CallHook(handled ? "noteHandled" : "noteRejection",
                             {JS_DupValue(context(), promise), JS_DupValue(context(), reason)}));
}

}  // namespace tickwise::engine
