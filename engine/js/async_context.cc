#include "engine/js/async_context.h"

namespace tickwise::engine {

uint32_t AsyncContext::ContextOf(const Event& event) const {
  switch (event.kind) {
    case CallbackKind::kMicrotask:
      return ContextOfNextJob();
    case CallbackKind::kTimeout:
    case CallbackKind::kInterval:
    case CallbackKind::kImmediate:
    case CallbackKind::kNextTick:
    case CallbackKind::kIo:
      return event.callback.id < by_callback_.size() ? by_callback_[event.callback.id] : 0;
    default:
      return kUnknown;
  }
}

uint32_t AsyncContext::ContextOfNextJob() const {
  const JobQueue::Job* job = realm_.jobs().After(nullptr);
  if (job == nullptr) return kUnknown;
  JSValue witness = JS_UNDEFINED;
  if (job->argument_count == kReactionArguments) {
    witness = job->Argument(kReactionResolver);
    if (!JS_IsObject(witness)) witness = job->Argument(kReactionHandler);
  } else if (job->argument_count == kThenableArguments && thenable_follows_promise_) {
    witness = job->Argument(kThenablePromise);
  }
  return JS_IsObject(witness) ? Heap::StampOf(JS_VALUE_GET_PTR(witness)) : Heap::StampOf(job);
}

}  // namespace tickwise::engine
