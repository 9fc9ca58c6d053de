// What the Node and page guests share in one run of a script: its callbacks, microtasks and source
// lines, and stopping it at a limit. The loop's driver and the native functions call it, on the
// script's thread. Nothing is freed at the end, since the realm is restored.
#pragma once

#include <quickjs/quickjs.h>

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/js/async_context.h"
#include "engine/js/quickjs/call_stack.h"
#include "engine/js/quickjs/realm.h"
#include "engine/js/quickjs/values.h"
#include "engine/js/source/sources.h"
#include "engine/loop/event_loop.h"
#include "engine/loop/huge_pages.h"

namespace tickwise::engine {

class ScriptGuest : public Guest {
 public:
  // All three must outlive the guest.
  ScriptGuest(Realm& realm, Sources& sources, EventLoop& loop);

  // Requires that a guest is running in `context`.
  static ScriptGuest& Of(JSContext* context) {
    return *static_cast<ScriptGuest*>(JS_GetContextOpaque(context));
  }

  Outcome Run(const Event& event) final;
  std::string Label(CallbackKind kind, CallbackId id) const override;
  bool HasJobs() const override { return JS_IsJobPending(realm_.runtime()) != 0; }
  std::optional<Callback> NextMicrotask() final;

  // For native functions.

  JSContext* context() const { return realm_.context(); }
  const Realm& realm() const { return realm_; }
  Sources& sources() const { return sources_; }
  EventLoop& loop() const { return loop_; }
  AsyncContext& async_context() { return async_context_; }
  // Calls what the boot module exports under `name`. Takes over the arguments.
  JSValue CallHook(const char* name, std::initializer_list<JSValue> arguments = {}) const;
  // The script's line that is running. The other two ask for it only if it is wanted.
  // If `past_packages`, a line that called into node_modules goes before the lines there.
  Site RunningSite(bool past_packages = false) const;
  Site CurrentSite() const { return loop_.wants_sites() ? RunningSite(true) : kNoSite; }
  Site SiteInSearch() const { return loop_.searching() ? RunningSite() : kNoSite; }
  // Adds to the warnings of the run, up to a limit.
  void Warn(std::string_view clause) const;
  // The function or module. A syntax error ends the run.
  JSValue Load(const Sources::Code& code);
  void QueueJob(JSValue function);
  // Ends the run in a way that the script cannot catch. Return the result to QuickJS.
  JSValue Stop(EndReason reason, std::string message);
  // Stops the script if the loop has stopped or the heap is full.
  bool MustUnwind();
  JSValue Unwind();

  // Keeps a value, and any arguments for it, until the id is released.
  CallbackId Hold(JSValue target, std::span<const JSValue> arguments = {});
  JSValue Held(CallbackId id) const { return held_[id]; }
  JSValue HeldArguments(CallbackId id) const {
    return id < held_arguments_.size() ? held_arguments_[id] : JS_UNDEFINED;
  }
  void Release(CallbackId id);
  // Calls `function` with the members of `arguments`, an array or undefined.
  JSValue Apply(JSValue function, JSValue receiver, JSValue arguments) const;
  JSValue Pack(std::span<const JSValue> arguments) const;
  std::string NameOf(JSValue function) const;

  // ES modules that have been loaded, by name.
  std::map<std::string, JSModuleDef*>& modules() { return modules_; }

 protected:
  // For what is not held: the main script, a microtask, a platform's own event.
  static constexpr CallbackId kNoCallback = 0;

  // Gives the callback's value or JS_EXCEPTION. This one calls and releases what is held.
  virtual JSValue Dispatch(const Event& event);
  // Hears of a promise that was rejected without a handler, and again if it gets one.
  virtual void TrackRejection(JSValue promise, JSValue reason, bool handled) = 0;

 private:
  struct TracedJob {
    const JobQueue::Job* job;
    Callback callback;
    std::string label;
  };

  // The script's function that a promise job runs or continues, and where.
  struct Origin {
    JSValue function;
    Site site;
  };

  // Says where the script was, if `thrown` is what interrupted a long callback.
  void WarnOfLoop(JSValue thrown);
  void TraceNewJobs();
  Origin OriginOfHandler(JSValue handler) const;
  Site SiteOf(const CodePlace& place, std::string_view file) const;
  Site SiteOfFunction(JSValue function) const;

  Realm& realm_;
  Sources& sources_;
  EventLoop& loop_;
  AsyncContext async_context_{realm_};
  const JSAtom name_key_ = JS_NewAtom(context(), "name");
  // By id. The second reaches only as far as it is needed, since timers keep their own arguments.
  BulkVector<JSValue> held_{JS_UNDEFINED};
  BulkVector<JSValue> held_arguments_;
  BulkVector<CallbackId> free_ids_;
  std::map<std::string, JSModuleDef*> modules_;
  // Mirrors QuickJS's queue while events are wanted.
  const bool traces_jobs_;
  std::deque<TracedJob> traced_jobs_;
  std::string job_label_;
  int64_t polls_in_callback_ = 0;
};

// Adds `name` to `object`: a native function that gets the running guest and the call.
template <typename GuestType, JSValue (*kFunction)(GuestType&, const NativeCall&)>
void DefineNative(JSContext* context, JSValue object, const char* name, int length = 0) {
  JSCFunction* const function = [](JSContext* caller, JSValue receiver, int count,
                                   JSValue* values) {
    return kFunction(static_cast<GuestType&>(ScriptGuest::Of(caller)),
                     {caller, receiver, {values, static_cast<size_t>(count)}});
  };
  JS_DefinePropertyValueStr(context, object, name, JS_NewCFunction(context, function, name, length),
                            JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}

}  // namespace tickwise::engine
