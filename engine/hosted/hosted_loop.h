// A Node loop that takes calls from outside while it lives, and runs one callback at a time. Calls
// are not carried out as they arrive: they gather into the main script, or into a callback for the
// next poll phase. A call that fails changes nothing. Not thread-safe: the service holds the loop's
// lock around every use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "engine/hosted/batch.h"
#include "engine/hosted/callback_store.h"
#include "engine/loop/fifo.h"
#include "engine/loop/guest.h"
#include "engine/node/node_loop.h"
#include "engine/program/op_runner.h"
#include "engine/world/virtual_world.h"

namespace tickwise::engine {

class HostedLoop final : private Guest, private Observer {
 public:
  // `first` begins the main script. `profile` and `observer` must outlive the loop.
  HostedLoop(Batch first, const NodeProfile& profile, Observer& observer, RunLimits limits);

  // Calls from outside. Each fails with NOT_FOUND for a handle name that the loop does not know.

  absl::Status Submit(Batch batch);
  // These two act at once, unless the call that binds the name has yet to be carried out.
  absl::Status Cancel(std::string_view name);
  absl::Status CompleteIo(std::string_view name);
  // Later calls gather into a new callback, which runs in a poll phase.
  void StopGatheringCalls() { gathering_ = false; }
  bool HasSharedCallback(std::string_view label) const { return store_.IsShared(label); }

  // Stepping.

  // Finds the next callback, unless one is already due.
  EventLoop::Step Next();
  bool is_due() const { return due_; }
  // The name of the due callback if it is the client's; otherwise null.
  const std::string* due_client_callback() const;
  // Requires a due callback that is not the client's.
  void RunDue();
  // Requires a due client callback, and ends it with what the client did.
  absl::Status FinishClientCallback(Batch done);
  // The last callback threw or exited, and Next has yet to deal with it.
  bool is_unwinding() const { return unwinding_; }

  NodeLoop& loop() { return loop_; }
  const NodeLoop& loop() const { return loop_; }
  VirtualWorld& world() { return world_; }
  Micros now() const { return world_.Elapsed(); }
  uint64_t finished_callbacks() const { return loop_.event().sequence - (due_ ? 1 : 0); }
  // The message of the last throw.
  const std::string& last_error() const { return last_error_; }
  uint64_t pending_callbacks() const;
  // The pending callbacks, plus those that the gathered calls will schedule.
  uint64_t backlog() const { return pending_callbacks() + waiting_callbacks_; }
  // An estimate.
  size_t bytes() const { return sizeof(*this) + store_.bytes(); }

 private:
  using LoadedBatch = CallbackStore::LoadedBatch;
  using BatchPtr = CallbackStore::BatchPtr;

  // A batch to run, or a batch with one handle, which names the I/O to complete.
  struct Call {
    BatchPtr loaded;
    bool completes_io = false;
  };

  Outcome Run(const Event& event) override;
  std::string Label(CallbackKind kind, CallbackId id) const override;
  std::optional<Callback> Listener(CallbackKind kind) override { return ops_.Listener(kind); }
  void OnTimerIdle(CallbackId id) override { store_.OnDone(id); }
  void ReportFatalError() override { ops_.ReportFatalError(); }

  bool WantsEvents() const override { return true; }
  void OnOutput(Stream stream, std::string_view text) override;
  void OnEvent(const Event& event, std::string_view label) override;
  void OnQueued(CallbackKind kind, const Callback& callback, std::string_view label) override;
  void OnCancelled(const Callback& callback) override;

  absl::Status CheckHandles(const Batch& batch, bool only_refresh) const;
  void Gather(Call call);
  void CountWaiting(const LoadedBatch& loaded, int change);
  Outcome RunCalls();
  Outcome RunBody(const BatchPtr& loaded, CallbackId index);
  Outcome RunOp(const BatchPtr& loaded, const Op& op);
  bool CompleteNow(uint32_t handle);
  void Finish(Outcome outcome);
  void ForgetOldHandles();

  Observer& observer_;
  const RunLimits limits_;
  VirtualWorld world_;
  CallbackStore store_;
  NodeLoop loop_;
  OpRunner ops_{loop_};
  // One entry for the main script and for each callback from outside that has yet to run.
  Fifo<std::vector<Call>> calls_;
  // CompleteIo calls that came before the result of the client callback that starts their I/O.
  std::vector<BatchPtr> early_completions_;
  // The due callback's code, which must stay even if its timer is cleared meanwhile.
  BatchPtr due_batch_;
  CallbackId due_index_ = 0;
  std::string last_error_;
  uint64_t waiting_callbacks_ = 0;
  uint32_t operations_ = 0;
  bool gathering_ = true;
  bool due_ = false;
  bool unwinding_ = false;
};

}  // namespace tickwise::engine
