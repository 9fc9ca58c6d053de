// A loop that takes calls from outside while it lives, and runs one callback at a time. Calls
// are not carried out as they arrive: they gather into the main script, or into a callback for the
// next poll phase. A call that fails changes nothing. Not thread-safe: the service holds the loop's
// lock around every use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "engine/hosted/batch.h"
#include "engine/hosted/callback_store.h"
#include "engine/hosted/history.h"
#include "engine/hosted/pending.h"
#include "engine/hosted/platform.h"
#include "engine/loop/fifo.h"
#include "engine/loop/guest.h"
#include "engine/world/virtual_world.h"

namespace tickwise::engine {

class HostedLoop final : private Guest, private Observer {
 public:
  // What it refers to must outlive the loop.
  struct Setup {
    // As for Platform::Make.
    const NodeProfile& profile;
    World& world;
    // `world` itself, if that is virtual. Only then can the loop wait for calls.
    VirtualWorld* virtual_world = nullptr;
    History* history = nullptr;
    // If not empty, the client's callback with which the main script ends.
    std::string main_callback;
    // For a search: the site of an operation on the callback with this label.
    std::function<Site(const Op&, std::string_view)> site_of;
  };

  // `first` begins the main script. `observer` must outlive the loop.
  HostedLoop(Batch first, Setup setup, Observer& observer, RunLimits limits);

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

  // While held, the loop waits like a server when it is idle. Requires a virtual world.
  void HoldOpen(bool held);
  // Whether the loop would go on without that hold.
  bool HasWork() const { return platform_->HasWork(); }

  EventLoop& loop() { return loop_; }
  const EventLoop& loop() const { return loop_; }
  const NodeProfile& profile() const { return setup_.profile; }
  VirtualWorld* virtual_world() { return setup_.virtual_world; }
  Micros now() const { return setup_.world.Elapsed(); }
  uint64_t finished_callbacks() const { return loop_.event().sequence - (due_ ? 1 : 0); }
  // The message of the last throw.
  const std::string& last_error() const { return last_error_; }
  uint64_t pending_callbacks() const;
  // The pending callbacks, plus those that the gathered calls will schedule.
  uint64_t backlog() const { return pending_callbacks() + waiting_callbacks_; }
  // The first `most` of those. Any other call invalidates the list.
  PendingList ListPending(size_t most) const;
  // An estimate.
  size_t bytes() const { return sizeof(*this) + platform_->bytes() + store_.bytes(); }

 private:
  using LoadedBatch = CallbackStore::LoadedBatch;
  using BatchPtr = CallbackStore::BatchPtr;

  // The id of the main script and of callbacks from outside, whose code is in `calls_`.
  static constexpr CallbackId kCalls = 0;

  // A batch to run, or a batch with one handle, which names the I/O to complete.
  struct Call {
    BatchPtr loaded;
    bool completes_io = false;
  };

  Outcome Run(const Event& event) override;
  std::string Label(CallbackKind kind, CallbackId id) const override;
  std::optional<Callback> Listener(CallbackKind kind) override { return platform_->Listener(kind); }
  void OnTimerIdle(CallbackId id) override { store_.OnDone(id); }
  void ReportFatalError() override { platform_->ReportFatalError(); }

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
  void NoteScheduled(const Op& linked);
  void NoteUsed(const Op& linked, CallbackId target);
  bool CompleteNow(uint32_t handle);
  void TakeDue(CallbackId id);
  void Finish(Outcome outcome);
  void ForgetOldHandles();

  Observer& observer_;
  const RunLimits limits_;
  const Setup setup_;
  CallbackStore store_;
  const std::unique_ptr<Platform> platform_;
  EventLoop& loop_;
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
  bool held_open_ = false;
  bool waits_in_poll_ = false;
  bool due_ = false;
  bool unwinding_ = false;
};

}  // namespace tickwise::engine
