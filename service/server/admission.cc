#include "service/server/admission.h"

#include <malloc.h>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "base/process_memory.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"

namespace tickwise::service {

uint64_t Admission::Counts::AgainstLimitOf(Kind kind) const {
  const auto of = [this](Kind one) { return by_kind.at(static_cast<size_t>(one)); };
  if (kind == Kind::kRun || kind == Kind::kSearch) return of(kind);
  return of(Kind::kAdvance) + of(Kind::kOpenEnded);
}

absl::Status Admission::CheckRoom(Kind kind, const std::string& identity, const Counts& own) {
  const uint64_t total = all_.AgainstLimitOf(kind);
  const auto check = [&](std::string_view calls, const Quota& quota, uint64_t limit) {
    if (own.AgainstLimitOf(kind) >= quota.Of(identity)) {
      return OverLimit(absl::StrCat("quota-", calls), quota.Of(identity),
                       absl::StrCat("you have too many ", calls, " at once; try again later"));
    }
    if (total < limit) return absl::OkStatus();
    return OverLimit(absl::StrCat("max-", calls), limit,
                     absl::StrCat("too many ", calls, " at once; try again later"));
  };
  if (kind == Kind::kAdvance || kind == Kind::kOpenEnded) {
    return check("streams", quotas_.streams, limits_.max_streams);
  }
  RETURN_IF_ERROR(CheckOpen());
  return kind == Kind::kRun ? check("runs", quotas_.runs, limits_.max_runs)
                            : check("searches", quotas_.searches, limits_.max_searches);
}

absl::StatusOr<Admission::Slot> Admission::Enter(Kind kind, const std::string& identity) {
  const absl::MutexLock lock(mutex_);
  Counts& own = by_identity_[identity];
  RETURN_IF_ERROR(CheckRoom(kind, identity, own));
  ++all_.Of(kind);
  ++own.Of(kind);
  return Slot(this, [kind, &own](Admission* admission) {
    const absl::MutexLock leaving(admission->mutex_);
    --admission->all_.Of(kind);
    --own.Of(kind);
  });
}

uint64_t Admission::count(Kind kind) const {
  const absl::MutexLock lock(mutex_);
  return all_.AgainstLimitOf(kind);
}

std::map<std::string, uint64_t> Admission::CountByIdentity(Kind kind) const {
  const absl::MutexLock lock(mutex_);
  std::map<std::string, uint64_t> counts;
  for (const auto& [identity, own] : by_identity_) counts[identity] = own.AgainstLimitOf(kind);
  return counts;
}

void Admission::Drain(absl::Duration grace) {
  const absl::MutexLock lock(mutex_);
  draining_ = true;
  mutex_.AwaitWithTimeout(absl::Condition(this, &Admission::IsDrained), grace);
}

bool Admission::IsDrained() {
  return all_.Of(Kind::kRun) + all_.Of(Kind::kSearch) + all_.Of(Kind::kAdvance) == 0;
}

absl::Status Admission::CheckOpen() const { return draining_ ? ShuttingDown() : absl::OkStatus(); }

absl::Status Admission::CheckMemory() const {
  if (ResidentBytes() <= limits_.max_memory_bytes) return absl::OkStatus();
  // What earlier calls freed must not count against this one.
  malloc_trim(0);
  if (ResidentBytes() <= limits_.max_memory_bytes) return absl::OkStatus();
  return OverLimit("max-memory-bytes", limits_.max_memory_bytes, "the server is out of memory");
}

absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

uint64_t ResidentBytes() {
  static const absl::NoDestructor<base::ProcessMemory> memory("self");
  return memory->ResidentBytes();
}

}  // namespace tickwise::service
