// Keeps a hosted loop's code for as long as it can run, and no longer. Each time that a callback is
// scheduled it gets an id of its own, which keeps its batch until the loop is done with it; a named
// timer stays while its name is remembered. Only HostedLoop calls it. Not thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/hosted/batch.h"
#include "engine/hosted/handle_table.h"

namespace tickwise::engine {

class CallbackStore {
 public:
  // A batch on a loop.
  struct LoadedBatch {
    Batch batch;
    // How often each callback has run.
    std::vector<uint64_t> runs;
    // The loop's number for each of the batch's handles; valid while the batch is retained.
    std::vector<uint32_t> handles;
    uint64_t retained = 0;
  };
  using BatchPtr = std::shared_ptr<LoadedBatch>;

  struct Scheduled {
    BatchPtr loaded;
    // Into the batch's callbacks; never a kShared one.
    CallbackId index = 0;
    uint32_t handle = Op::kNoHandle;
    bool is_timer = false;
    bool awaits_completion = false;
    bool is_queued = false;

    // The rest only describes it.
    CallbackKind kind = CallbackKind::kMain;
    bool is_unrefed = false;
    // A timeout that has run, though the loop may have yet to let go of it.
    bool has_fired = false;
    uint32_t ticket = 0;
    // It is due this long after `start`.
    Micros wait{0};
    Micros start{0};

    const std::string& label() const { return loaded->batch.program.callbacks[index].label; }
  };

  CallbackStore() = default;
  CallbackStore(const CallbackStore&) = delete;
  CallbackStore& operator=(const CallbackStore&) = delete;

  // The result is retained once. The first batch's named callbacks are shared, and stay for good.
  BatchPtr Load(Batch batch);
  bool IsShared(std::string_view label) const { return shared_labels_.contains(label); }
  // While a batch is retained, the names that it mentions are remembered.
  void Retain(LoadedBatch& loaded);
  void Release(LoadedBatch& loaded);

  // Gives an id, never 0, to the callback that `op` of the retained `loaded` schedules.
  CallbackId Schedule(const BatchPtr& loaded, const Op& op);
  // Null once it is gone. Any other call invalidates the pointer.
  Scheduled* Find(CallbackId id);
  const Scheduled* Find(CallbackId id) const;
  const absl::flat_hash_map<CallbackId, Scheduled>& all() const { return scheduled_; }
  // The loop has taken the callback into a queue, or is done with it. Either may be said twice.
  void OnQueued(CallbackId id);
  void OnDone(CallbackId id);

  HandleTable& handles() { return handles_; }
  const HandleTable& handles() const { return handles_; }
  // Forgets one surplus name and gives its number.
  std::optional<uint32_t> ForgetOldHandle();

  // An estimate, which includes the loop's own record of each callback.
  size_t bytes() const;

 private:
  void Unbind(uint32_t handle);

  // First, since each batch subtracts from it when it is destroyed.
  size_t batch_bytes_ = 0;
  HandleTable handles_;
  BatchPtr shared_;
  absl::flat_hash_map<std::string_view, CallbackId> shared_labels_;
  absl::flat_hash_map<CallbackId, Scheduled> scheduled_;
  CallbackId last_id_ = 0;
  bool loaded_first_ = false;
};

}  // namespace tickwise::engine
