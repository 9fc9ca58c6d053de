#include "engine/node/immediates.h"

#include <utility>

#include "engine/node/node_loop.h"
#include "engine/node/waiting.h"

namespace tickwise::engine {

ImmediateId Immediates::Add(CallbackId id, Site site) {
  const Callback callback = loop_.Enqueue(CallbackKind::kImmediate, id, site);
  Push().callback = callback;
  return ImmediateId{end_id() - 1};
}

void Immediates::AddHidden() { Push().hidden = true; }

void Immediates::Clear(ImmediateId immediate) {
  const auto id = static_cast<uint64_t>(immediate);
  NoteClearInBatch(id);
  Immediate* found = FindLive(immediate);
  if (found == nullptr) return;
  found->cleared = true;
  --live_count_;
  if (found->refed) --refed_count_;
  loop_.NoteCancelled(found->callback);
}

void Immediates::SetRef(ImmediateId immediate, bool refed) {
  Immediate* found = FindLive(immediate);
  if (found == nullptr || !loop_.profile().has_refresh_and_immediate_ref) return;
  if (std::exchange(found->refed, refed) != refed) refed ? ++refed_count_ : --refed_count_;
}

// Node's CheckImmediate. Each time round is one call of processImmediate.
Task Immediates::RunBatches(bool in_tick) {
  do {
    BeginBatch();
    Outcome outcome = Outcome::kReturned;
    for (bool first = true; outcome == Outcome::kReturned && SkipClearedInBatch(); first = false) {
      if (!first && loop_.profile().drains_between_callbacks && loop_.NeedsDrain()) {
        outcome = co_await loop_.ticks().Drain();
        if (outcome != Outcome::kReturned) break;
      }
      const Immediate immediate = Pop();
      if (immediate.cleared) continue;
      if (!immediate.hidden) {
        outcome = co_await loop_.Call(CallbackKind::kImmediate, immediate.callback);
      } else if (loop_.profile().resumes_in_a_tick) {
        outcome = co_await loop_.ticks().Drain();
      }
      if (outcome != Outcome::kReturned) SkipClearedInBatch();
    }
    if (outcome == Outcome::kReturned) {
      has_outstanding_ = false;
    } else {
      KeepRestOfBatch();
    }
    if (in_tick) co_return outcome;
    co_await loop_.EndScope(outcome);
  } while (has_outstanding_);
  co_return Outcome::kReturned;
}

inline void Immediates::BeginBatch() {
  if (std::exchange(resumes_at_cleared_, false)) {
    loop_.world().NoteGap("an immediate is cleared while a throw holds up its batch");
  }
  // What a throw left of a batch goes first. After a throw in the last member nothing is left, so
  // the immediates that the batch queued run in the same check phase.
  if (SkipClearedInBatch()) return;
  batch_end_id_ = end_id();
  cleared_in_batch_ = running_cleared_itself_ = false;
  if (loop_.profile().drains_between_callbacks) has_outstanding_ = true;
}

void Immediates::KeepRestOfBatch() {
  const bool has_rest = first_id_ < batch_end_id_;
  if (!loop_.profile().resumes_in_a_tick) {
    has_outstanding_ = has_outstanding_ || has_rest;
    held_up_id_ = has_rest ? first_id_ : kNoId;
    resumes_at_cleared_ = has_rest && queue_[0].cleared;
    return;
  }
  if (!has_rest) return;
  resumes_at_cleared_ = cleared_in_batch_;
  batch_end_id_ = first_id_;
  loop_.ticks().AddImmediatesResumption();
}

// Clearing the immediate at which Node's batch stands can break its linked list.
void Immediates::NoteClearInBatch(uint64_t id) {
  if (id >= batch_end_id_) return;
  if (id == held_up_id_ && id == first_id_) resumes_at_cleared_ = true;
  if (!loop_.profile().resumes_in_a_tick) return;
  if (running_cleared_itself_ && id >= first_id_) {
    loop_.world().NoteGap("an immediate clears itself and then another of its batch");
  }
  cleared_in_batch_ = true;
  if (id + 1 == first_id_) running_cleared_itself_ = true;
}

inline Immediates::Immediate& Immediates::Push() {
  ++live_count_;
  ++refed_count_;
  return queue_.Push();
}

Immediates::Immediate* Immediates::FindLive(ImmediateId immediate) {
  const auto id = static_cast<uint64_t>(immediate);
  if (id < first_id_ || queue_[id - first_id_].cleared) return nullptr;
  return &queue_[id - first_id_];
}

[[gnu::always_inline]] inline Immediates::Immediate Immediates::Pop() {
  ++first_id_;
  const Immediate immediate = queue_.Pop();
  if (!immediate.cleared) {
    --live_count_;
    if (immediate.refed) --refed_count_;
  }
  return immediate;
}

inline bool Immediates::SkipClearedInBatch() {
  while (first_id_ < batch_end_id_ && queue_[0].cleared) Pop();
  return first_id_ < batch_end_id_;
}

void Immediates::Snapshot(LoopSnapshot& snapshot) const {
  snapshot.values.push_back(live_count_);
  for (const Immediate& immediate : queue_) {
    if (!immediate.cleared) AddWaiting(immediate.callback, snapshot);
  }
}

}  // namespace tickwise::engine
