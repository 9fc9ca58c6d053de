#include "engine/js/script_guest.h"

#include <array>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "base/modules/module_resolver.h"
#include "engine/js/quickjs/object_layout.h"
#include "engine/js/source/running_loops.h"

namespace tickwise::engine {
namespace {

// QuickJS polls for an interruption after every 10,000 calls and jumps.
constexpr int kPollsOfALongCallback = 10;

// An atom as UTF-8.
class AtomText {
 public:
  AtomText(JSContext* context, JSAtom atom)
      : string_(context, JS_AtomToString(context, atom)), text_(context, string_.get()) {}

  std::string_view view() const { return text_.view(); }

 private:
  Local string_;
  Text text_;
};

// Its arguments are the function and its site.
JSValue RunQueuedJob(JSContext* context, int /*count*/, JSValue* arguments) {
  return JS_Call(context, arguments[0], JS_UNDEFINED, 0, nullptr);
}

// A handler is about to get its promise's value. lib/engine_errors.js has to see an error first.
void WatchErrorOfNextJob(const ScriptGuest& guest, const JobQueue& jobs) {
  const JobQueue::Job* job = jobs.After(nullptr);
  if (job == nullptr || job->argument_count != kReactionArguments) return;
  const JSValue value = job->Argument(kReactionValue);
  if (JS_IsError(job->context, value) == 0) return;
  const Local watched(job->context,
                      guest.CallHook("watchError", {JS_DupValue(job->context, value)}));
}

}  // namespace

ScriptGuest::ScriptGuest(Realm& realm, Sources& sources, EventLoop& loop)
    : realm_(realm),
      sources_(sources),
      loop_(loop),
      traces_jobs_(loop.wants_sites() && !loop.searching()) {
  sources.set_watching(loop.searching());
  JS_SetContextOpaque(context(), this);
  JS_SetInterruptHandler(
      realm.runtime(),
      [](JSRuntime*, void* opaque) {
        auto& guest = *static_cast<ScriptGuest*>(opaque);
        ++guest.polls_in_callback_;
        guest.loop_.CheckLimits();
        return guest.MustUnwind() ? 1 : 0;
      },
      this);
  JS_SetHostPromiseRejectionTracker(
      realm.runtime(),
      [](JSContext* context, JSValue promise, JSValue reason, int handled, void*) {
        ScriptGuest& guest = Of(context);
        if (guest.MustUnwind()) return guest.WarnOfLoop(reason);
        guest.TrackRejection(promise, reason, handled != 0);
      },
      nullptr);
}

Outcome ScriptGuest::Run(const Event& event) {
  bool threw = false;
  polls_in_callback_ = 0;
  async_context_.Enter(event);
  if (event.kind == CallbackKind::kMicrotask) {
    if (loop_.searching()) WatchErrorOfNextJob(*this, realm_.jobs());
    threw = JS_ExecutePendingJob(realm_.runtime(), nullptr) < 0;
  } else {
    threw = Local(context(), Dispatch(event)).threw();
  }
  if (MustUnwind()) {
    WarnOfLoop(Local(context(), JS_GetException(context())).get());
    // An async function turns the error into a rejection, which is here if it has a handler.
    for (const JobQueue::Job* job = nullptr; (job = realm_.jobs().After(job)) != nullptr;) {
      if (job->argument_count == kReactionArguments) WarnOfLoop(job->Argument(kReactionValue));
    }
    return Outcome::kReturned;
  }
  if (threw) {
    const JSValue thrown = JS_GetException(context());
    loop_.NoteThrow([&] {
      const Local text(context(), CallHook("describeThrown", {JS_DupValue(context(), thrown)}));
      return std::string(text.threw() ? "" : Text(context(), text.get()).view());
    });
    const Local noted(context(), CallHook("noteThrow", {thrown}));
    if (MustUnwind()) return Outcome::kReturned;
  }
  if (traces_jobs_) TraceNewJobs();
  if (!threw) return Outcome::kReturned;
  const bool is_raised = event.kind == CallbackKind::kRejection &&
                         JS_ToBool(context(), CallHook("threwRejection")) > 0;
  return is_raised ? Outcome::kRaised : Outcome::kThrew;
}

// Only the error itself has the place, since QuickJS notes where a frame is only at its calls.
void ScriptGuest::WarnOfLoop(JSValue thrown) {
  if (loop_.result().reason != EndReason::kInterrupted ||
      polls_in_callback_ < kPollsOfALongCallback || JS_IsError(context(), thrown) == 0) {
    return;
  }
  const Local error(context(), JS_DupValue(context(), thrown));
  if (Text(context(), error.Property("message").get()).view() != "interrupted") return;
  const std::string loops =
      DescribeRunningLoops(sources_, Text(context(), error.Property("stack").get()).view());
  if (!loops.empty()) loop_.Warn(absl::StrCat("the time ran out in ", loops));
  polls_in_callback_ = 0;
}

JSValue ScriptGuest::Dispatch(const Event& event) {
  const CallbackId id = event.callback.id;
  const JSValue result = Apply(held_[id], JS_UNDEFINED, HeldArguments(id));
  Release(id);
  return result;
}

std::string ScriptGuest::Label(CallbackKind kind, CallbackId id) const {
  if (kind == CallbackKind::kMain) return "main";
  return kind == CallbackKind::kMicrotask ? job_label_ : NameOf(Held(id));
}

std::optional<Callback> ScriptGuest::NextMicrotask() {
  if (JS_IsJobPending(realm_.runtime()) == 0) return std::nullopt;
  if (!traces_jobs_) return Callback{};
  TraceNewJobs();
  const Callback callback = traced_jobs_.front().callback;
  job_label_ = std::move(traced_jobs_.front().label);
  traced_jobs_.pop_front();
  return callback;
}

void ScriptGuest::TraceNewJobs() {
  const JobQueue::Job* job = traced_jobs_.empty() ? nullptr : traced_jobs_.back().job;
  while ((job = realm_.jobs().After(job)) != nullptr) {
    Site site = kNoSite;
    job_label_ = "promise job";
    if (job->function == RunQueuedJob) {
      JS_ToUint32(context(), &site, job->Argument(1));
      job_label_ = NameOf(job->Argument(0));
    } else if (job->argument_count == kReactionArguments) {
      const Origin origin = OriginOfHandler(job->Argument(kReactionHandler));
      site = origin.site;
      if (site != kNoSite) job_label_ = NameOf(origin.function);
    }
    const Callback callback = loop_.Enqueue(CallbackKind::kMicrotask, kNoCallback, site);
    traced_jobs_.push_back({job, callback, job_label_});
  }
}

ScriptGuest::Origin ScriptGuest::OriginOfHandler(JSValue handler) const {
  const std::optional<CodePlace> waiting = PlaceOfAwait(handler);
  if (!waiting) return {handler, SiteOfFunction(handler)};
  // lib/async_generators.js awaits on behalf of a script's generator.
  for (const std::optional<CodePlace>& place : {waiting, PlaceOfAwaitingGenerator(handler)}) {
    if (!place) continue;
    const Site site = SiteOf(*place, AtomText(context(), place->File()).view());
    if (site != kNoSite) return {place->function, site};
  }
  return {handler, kNoSite};
}

Site ScriptGuest::SiteOf(const CodePlace& place, std::string_view file) const {
  // The library's files have no such name, and finding a line takes longer than this test.
  return file.starts_with('/') ? sources_.SiteOf(file, place.Line()) : kNoSite;
}

Site ScriptGuest::SiteOfFunction(JSValue function) const {
  const Local place(context(), CallHook("placeOf", {JS_DupValue(context(), function)}));
  if (!JS_IsObject(place.get())) return kNoSite;
  int line = 0;
  JS_ToInt32(context(), &line, place.Property("line").get());
  return sources_.SiteOf(Text(context(), place.Property("file").get()).view(), line);
}

JSValue ScriptGuest::CallHook(const char* name, std::initializer_list<JSValue> arguments) const {
  const Local hook(context(), JS_GetPropertyStr(context(), realm_.hooks(), name));
  absl::InlinedVector<JSValue, 4> values(arguments);
  const JSValue result =
      JS_Call(context(), hook.get(), JS_UNDEFINED, static_cast<int>(values.size()), values.data());
  for (const JSValue value : values) JS_FreeValue(context(), value);
  return result;
}

JSValue ScriptGuest::Load(const Sources::Code& code) {
  if (code.error) return Stop(EndReason::kInvalidSource, *code.error);
  const Local noted(context(),
                    CallHook("noteSource", {NewString(context(), code.name),
                                            JS_NewBool(context(), code.lacks_rewrites)}));
  if (noted.threw()) return JS_EXCEPTION;
  return ReadBytecode(context(), code.bytes);
}

Site ScriptGuest::RunningSite(bool past_packages) const {
  Site innermost = kNoSite;
  CallStack stack(realm_.jobs());
  while (const std::optional<CodePlace> place = stack.Next()) {
    const AtomText file(context(), place->File());
    const Site site = SiteOf(*place, file.view());
    if (site != kNoSite && !(past_packages && base::IsInNodeModules(file.view()))) return site;
    if (innermost == kNoSite) innermost = site;
  }
  if (innermost != kNoSite) return innermost;
  // Only our library is on the stack, so use the line that scheduled the running callback.
  return loop_.event().callback.site;
}

void ScriptGuest::Warn(std::string_view clause) const {
  // A script can cause one for each path that it makes up.
  constexpr size_t kMostWarnings = 20;
  if (loop_.result().warnings.size() < kMostWarnings) loop_.Warn(clause);
}

void ScriptGuest::QueueJob(JSValue function) {
  std::array arguments = {function,
                          JS_NewUint32(context(), traces_jobs_ ? CurrentSite() : kNoSite)};
  JS_EnqueueJob(context(), RunQueuedJob, arguments.size(), arguments.data());
}

JSValue ScriptGuest::Stop(EndReason reason, std::string message) {
  MustUnwind();
  loop_.Stop(reason, std::move(message));
  return Unwind();
}

bool ScriptGuest::MustUnwind() {
  if (realm_.heap().exhausted()) {
    loop_.Stop(EndReason::kResourceLimit,
               absl::StrCat("the script passed its memory limit of ", Heap::kLimit >> 20, " MiB"));
  }
  if (!loop_.stopped()) return false;
  // A promise executor or an async function swallows even an uncatchable exception. With no stack
  // left, the code that goes on can call nothing.
  JS_SetMaxStackSize(realm_.runtime(), 1);
  return true;
}

JSValue ScriptGuest::Unwind() {
  MustUnwind();
  JS_Throw(context(), JS_NULL);
  JS_SetUncatchableException(context(), 1);
  return JS_EXCEPTION;
}

CallbackId ScriptGuest::Hold(JSValue target, std::span<const JSValue> arguments) {
  CallbackId id = held_.size();
  if (free_ids_.empty()) {
    held_.push_back(JS_DupValue(context(), target));
  } else {
    id = free_ids_.back();
    free_ids_.pop_back();
    held_[id] = JS_DupValue(context(), target);
  }
  async_context_.NoteScheduled(id);
  if (!arguments.empty()) {
    const JSValue packed = Pack(arguments);
    if (id >= held_arguments_.size()) held_arguments_.resize(id + 1, JS_UNDEFINED);
    held_arguments_[id] = packed;
  }
  return id;
}

void ScriptGuest::Release(CallbackId id) {
  JS_FreeValue(context(), std::exchange(held_[id], JS_UNDEFINED));
  if (id < held_arguments_.size()) {
    JS_FreeValue(context(), std::exchange(held_arguments_[id], JS_UNDEFINED));
  }
  free_ids_.push_back(id);
}

JSValue ScriptGuest::Pack(std::span<const JSValue> arguments) const {
  if (arguments.empty()) return JS_UNDEFINED;
  const JSValue array = JS_NewArray(context());
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    JS_DefinePropertyValueUint32(context(), array, index, JS_DupValue(context(), arguments[index]),
                                 JS_PROP_C_W_E);
  }
  return array;
}

JSValue ScriptGuest::Apply(JSValue function, JSValue receiver, JSValue arguments) const {
  // The callee may drop the last other reference to either.
  const Local callee(context(), JS_DupValue(context(), function));
  const Local self(context(), JS_DupValue(context(), receiver));
  if (!JS_IsObject(arguments)) return JS_Call(context(), function, receiver, 0, nullptr);
  return CallHook("apply", {JS_DupValue(context(), function), JS_DupValue(context(), receiver),
                            JS_DupValue(context(), arguments)});
}

// Runs no code of the script's, such as a getter or a trap, since only a traced run calls it.
std::string ScriptGuest::NameOf(JSValue function) const {
  constexpr std::string_view kNoName = "(anonymous)";
  JSPropertyDescriptor property;
  if (JS_IsFunction(context(), function) == 0 ||
      JS_GetClassID(function) == static_cast<JSClassID>(layout::Class::kProxy) ||
      JS_GetOwnProperty(context(), &property, function, name_key_) <= 0) {
    return std::string(kNoName);
  }
  JS_FreeValue(context(), property.getter);
  JS_FreeValue(context(), property.setter);
  const Local name(context(), property.value);
  if (JS_IsString(name.get()) == 0) return std::string(kNoName);
  const Text text(context(), name.get());
  return std::string(text.view().empty() ? kNoName : text.view());
}

}  // namespace tickwise::engine
