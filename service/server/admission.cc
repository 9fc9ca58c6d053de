#include "service/server/admission.h"

#include <malloc.h>

#include "absl/base/no_destructor.h"
#include "base/process_memory.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"

namespace tickwise::service {

absl::Status Admission::CheckRoom(Kind kind) {
  if (kind == Kind::kAdvance || kind == Kind::kOpenEnded) {
    if (Count(Kind::kAdvance) + Count(Kind::kOpenEnded) < limits_.max_streams) return {};
    return OverLimit("max-streams", limits_.max_streams, "too many streams are open on loops");
  }
  RETURN_IF_ERROR(CheckOpen());
  if (kind == Kind::kRun && Count(kind) >= limits_.max_runs) {
    return OverLimit("max-runs", limits_.max_runs, "too many runs at once; try again later");
  }
  if (kind == Kind::kSearch && Count(kind) >= limits_.max_searches) {
    return OverLimit("max-searches", limits_.max_searches,
                     "too many searches at once; try again later");
  }
  return absl::OkStatus();
}

absl::StatusOr<Admission::Slot> Admission::Enter(Kind kind) {
  const absl::MutexLock lock(mutex_);
  RETURN_IF_ERROR(CheckRoom(kind));
  ++Count(kind);
  return Slot(this, [kind](Admission* admission) {
    const absl::MutexLock leaving(admission->mutex_);
    --admission->Count(kind);
  });
}

uint64_t Admission::count(Kind kind) const {
  const absl::MutexLock lock(mutex_);
  return counts_.at(static_cast<size_t>(kind));
}

void Admission::Drain(absl::Duration grace) {
  const absl::MutexLock lock(mutex_);
  draining_ = true;
  mutex_.AwaitWithTimeout(absl::Condition(this, &Admission::IsDrained), grace);
}

bool Admission::IsDrained() {
  return Count(Kind::kRun) + Count(Kind::kSearch) + Count(Kind::kAdvance) == 0;
}

absl::Status Admission::CheckOpen() const {
  return draining_ ? absl::UnavailableError("the server is shutting down") : absl::OkStatus();
}

absl::Status Admission::CheckMemory() const {
  if (ResidentBytes() <= limits_.max_memory_bytes) return absl::OkStatus();
  // What earlier calls freed must not count against this one.
  malloc_trim(0);
  if (ResidentBytes() <= limits_.max_memory_bytes) return absl::OkStatus();
  return OverLimit("max-memory-bytes", limits_.max_memory_bytes, "the server is out of memory");
}

uint64_t ResidentBytes() {
  static const absl::NoDestructor<base::ProcessMemory> memory("self");
  return memory->ResidentBytes();
}

}  // namespace tickwise::service
