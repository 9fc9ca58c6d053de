#include "engine/hosted/callback_store.h"

#include <string>
#include <utility>

namespace tickwise::engine {
namespace {

// A table entry, and a timer or a place in a queue.
constexpr size_t kBytesPerScheduled = 104;

}  // namespace

CallbackStore::UnitPtr CallbackStore::Load(Batch batch) {
  const size_t bytes = sizeof(Unit) + EstimateBytes(batch);
  unit_bytes_ += bytes;
  const UnitPtr unit(new Unit{.batch = std::move(batch)}, [this, bytes](const Unit* gone) {
    unit_bytes_ -= bytes;
    delete gone;
  });
  const std::vector<ProgramCallback>& callbacks = unit->batch.program.callbacks;
  unit->runs.resize(callbacks.size());
  Retain(*unit);
  if (std::exchange(loaded_first_, true)) return unit;
  for (CallbackId index = 0; index < callbacks.size(); ++index) {
    if (unit->batch.origins[index] != Batch::Origin::kNamed) continue;
    shared_labels_.emplace(callbacks[index].label, index);
  }
  if (!shared_labels_.empty()) {
    shared_ = unit;
    Retain(*unit);
  }
  return unit;
}

void CallbackStore::Retain(Unit& unit) {
  if (unit.retained++ > 0) return;
  for (const std::string& name : unit.batch.handles) unit.handles.push_back(handles_.Pin(name));
}

void CallbackStore::Release(Unit& unit) {
  if (--unit.retained > 0) return;
  for (const uint32_t handle : unit.handles) handles_.Unpin(handle);
  unit.handles.clear();
}

CallbackId CallbackStore::Schedule(const UnitPtr& unit, const Op& op) {
  Scheduled scheduled{
      .unit = unit,
      .index = op.callback,
      .is_timer = op.kind == Op::Kind::kSetTimeout || op.kind == Op::Kind::kSetInterval,
      .awaits_completion = op.kind == Op::Kind::kStartIo && !op.io.latency};
  if (unit->batch.origins[op.callback] == Batch::Origin::kShared) {
    scheduled.unit = shared_;
    scheduled.index = shared_labels_.at(unit->batch.program.callbacks[op.callback].label);
  }
  // Ids go round, so that late news of a finished callback is not taken for a new one's.
  while (++last_id_ == 0 || scheduled_.contains(last_id_)) continue;
  if (op.handle != Op::kNoHandle) {
    scheduled.handle = unit->handles[op.handle];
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
  Retain(*scheduled->unit);
  if (scheduled->handle != Op::kNoHandle) handles_.Pin(scheduled->handle);
}

void CallbackStore::OnDone(CallbackId id) {
  Scheduled* scheduled = Find(id);
  if (scheduled == nullptr || !std::exchange(scheduled->is_queued, false)) return;
  Release(*scheduled->unit);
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
  const std::optional<uint32_t> handle = handles_.Surplus();
  if (handle) {
    Unbind(*handle);
    handles_.Forget(*handle);
  }
  return handle;
}

size_t CallbackStore::bytes() const {
  // A table that has been large keeps its room, and so do the loop's queues.
  return unit_bytes_ + handles_.bytes() + scheduled_.capacity() * kBytesPerScheduled;
}

}  // namespace tickwise::engine
