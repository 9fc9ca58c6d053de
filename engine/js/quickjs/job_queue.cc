#include "engine/js/quickjs/job_queue.h"

#include "absl/log/check.h"

namespace tickwise::engine {

JobQueue::JobQueue(JSContext* context, const Heap& heap) {
  JSJobFunc* const probe = [](JSContext*, int, JSValue*) { return JS_UNDEFINED; };
  JSValue argument = JS_TRUE;
  JS_EnqueueJob(context, probe, 1, &argument);
  const auto* job = static_cast<const Job*>(heap.last_block());
  CHECK(job->function == probe && job->previous == job->next && job->argument_count == 1 &&
        JS_IsBool(job->Argument(0)))
      << "this QuickJS lays out its jobs differently";
  head_ = job->previous;
  JS_ExecutePendingJob(JS_GetRuntime(context), nullptr);
}

}  // namespace tickwise::engine
