#include "engine/hosted/callback_store.h"

#include <string>
#include <utility>

namespace tickwise::engine {
namespace {

// A table entry, and a timer or a place in a queue.
constexpr size_t kBytesPerScheduled = 128;

}  // namespace

CallbackStore::BatchPtr CallbackStore::Load(Batch batch) {
  const size_t bytes = sizeof(LoadedBatch) + EstimateBytes(batch);
  batch_bytes_ += bytes;
  const BatchPtr loaded(new LoadedBatch{.batch = std::move(batch)},
                        [this, bytes](const LoadedBatch* gone) {
                          batch_bytes_ -= bytes;
                          delete gone;
                        });
  const std::vector<ProgramCallback>& callbacks = loaded->batch.program.callbacks;
  loaded->runs.resize(callbacks.size());
  Retain(*loaded);
  if (std::exchange(loaded_first_, true)) return loaded;
  for (CallbackId index = 0; index < callbacks.size(); ++index) {
    if (loaded->batch.origins[index] != Batch::Origin::kNamed) continue;
    shared_labels_.emplace(callbacks[index].label, index);
  }
  if (!shared_labels_.empty()) {
    shared_ = loaded;
    Retain(*loaded);
  }
  return loaded;
}

void CallbackStore::Retain(LoadedBatch& loaded) {
  if (loaded.retained++ > 0) return;
  for (const std::string& name : loaded.batch.handles) loaded.handles.push_back(handles_.Pin(name));
}

void CallbackStore::Release(LoadedBatch& loaded) {
  if (--loaded.retained > 0) return;
  for (const uint32_t handle : loaded.handles) handles_.Unpin(handle);
  loaded.handles.clear();
}

CallbackId CallbackStore::Schedule(const BatchPtr& loaded, const Op& op) {
  Scheduled scheduled{
      .loaded = loaded,
      .index = op.callback,
      .is_timer = op.kind == Op::Kind::kSetTimeout || op.kind == Op::Kind::kSetInterval,
      .awaits_completion = op.kind == Op::Kind::kStartIo && !op.io.latency,
      .kind = KindScheduledBy(op)};
  if (loaded->batch.origins[op.callback] == Batch::Origin::kShared) {
    scheduled.loaded = shared_;
    scheduled.index = shared_labels_.at(loaded->batch.program.callbacks[op.callback].label);
  }
  // Ids are not reused until they wrap, so a late OnDone cannot hit a newer callback.
  while (++last_id_ == 0 || scheduled_.contains(last_id_)) continue;
  if (op.handle != Op::kNoHandle) {
    scheduled.handle = loaded->handles[op.handle];
    Unbind(scheduled.handle);
    handles_[scheduled.handle].callback = last_id_;
  }
  scheduled_.emplace(last_id_, std::move(scheduled));
  OnQueued(last_id_);
  return last_id_;
}

CallbackStore::Scheduled* CallbackStore::Find(CallbackId id) {
  const auto found = scheduled_.find(id);
  return found == scheduled_.end() ? nullptr : &found->second;
}

const CallbackStore::Scheduled* CallbackStore::Find(CallbackId id) const {
  const auto found = scheduled_.find(id);
  return found == scheduled_.end() ? nullptr : &found->second;
}

void CallbackStore::OnQueued(CallbackId id) {
  Scheduled* scheduled = Find(id);
  if (scheduled == nullptr || std::exchange(scheduled->is_queued, true)) return;
  Retain(*scheduled->loaded);
  if (scheduled->handle != Op::kNoHandle) handles_.Pin(scheduled->handle);
}

void CallbackStore::OnDone(CallbackId id) {
  Scheduled* scheduled = Find(id);
  if (scheduled == nullptr || !std::exchange(scheduled->is_queued, false)) return;
  Release(*scheduled->loaded);
  if (scheduled->handle != Op::kNoHandle) {
    handles_.Unpin(scheduled->handle);
    if (scheduled->is_timer) return;
    handles_[scheduled->handle].callback = 0;
  }
  scheduled_.erase(id);
}

void CallbackStore::Unbind(uint32_t handle) {
  const CallbackId id = std::exchange(handles_[handle].callback, 0);
  Scheduled* scheduled = Find(id);
  if (scheduled == nullptr) return;
  if (scheduled->is_queued) {
    scheduled->handle = Op::kNoHandle;
    handles_.Unpin(handle);
  } else {
    scheduled_.erase(id);
  }
}

std::optional<uint32_t> CallbackStore::ForgetOldHandle() {
  const std::optional<uint32_t> handle = handles_.NextToForget();
  if (handle) {
    Unbind(*handle);
    handles_.Forget(*handle);
  }
  return handle;
}

size_t CallbackStore::bytes() const {
  // A table that has been large keeps its room, and so do the loop's queues.
  return batch_bytes_ + handles_.bytes() + scheduled_.capacity() * kBytesPerScheduled;
}

}  // namespace tickwise::engine
