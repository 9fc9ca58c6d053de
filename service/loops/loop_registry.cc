#include "service/loops/loop_registry.h"

#include <sys/random.h>

#include <algorithm>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"

namespace tickwise::service {
namespace {

constexpr size_t kSecretBytes = 16;
constexpr size_t kRoutingKeyBytes = 4;
constexpr size_t kMaxRoutingKeyBytes = 64;
constexpr size_t kDeletionsRemembered = 16'384;
constexpr uint32_t kUsualPageSize = 100;
constexpr uint32_t kMaxPageSize = 1000;
// For all the loops of a page together. One loop's long callback must not hold up the list.
constexpr engine::Millis kMaxListWait{200};
constexpr engine::Millis kMaxSweepInterval{10'000};

// From the kernel, because an id is all that guards a loop on a server without authentication.
std::string RandomHex(size_t bytes) {
  std::string random(bytes, '\0');
  CHECK_EQ(getrandom(random.data(), bytes, 0), static_cast<ssize_t>(bytes));
  return absl::BytesToHexString(random);
}

absl::StatusOr<std::string> NewLoopId(const std::string& key) {
  const auto is_allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (key.size() > kMaxRoutingKeyBytes || !std::ranges::all_of(key, is_allowed)) {
    return InvalidField("tickwise-routing-key", "must be 1 to 64 letters, digits, \"-\" or \"_\"");
  }
  return absl::StrCat(key.empty() ? RandomHex(kRoutingKeyBytes) : key, ".",
                      RandomHex(kSecretBytes));
}

}  // namespace

LoopRegistry::LoopRegistry(const Limits& limits, Executor& executor, Quotas quotas)
    : limits_(limits),
      executor_(executor),
      quotas_(std::move(quotas)),
      deletions_(kDeletionsRemembered) {
  ExpireIdleLoops();
}

LoopRegistry::Owner& LoopRegistry::OwnerFor(const std::string& identity) {
  std::unique_ptr<Owner>& owner = owners_[identity];
  if (owner == nullptr) {
    // Not make_unique, since the memory cannot be moved.
    owner.reset(new Owner{
        {limits_, executor_,
         LoopMemory(memory_, quotas_.loop_memory_bytes.Of(identity), quotas_.loops.Of(identity))}});
  }
  return *owner;
}

absl::StatusOr<std::shared_ptr<LoopSession>> LoopRegistry::FindCreated(
    const Caller& caller, const RequestKey& key) const {
  const auto created = created_.find(OwnerAndId(caller.identity, key.id));
  if (created == created_.end()) return nullptr;
  const Entry& entry = *created->second;
  if (entry.created_by.digest != key.digest) return ReusedRequestId(key.id);
  return entry.session;
}

absl::StatusOr<std::shared_ptr<LoopSession>> LoopRegistry::Create(
    const Caller& caller, const v1::CreateLoopRequest& request) {
  ASSIGN_OR_RETURN(const RequestKey key, ReadRequestKey(request));
  ASSIGN_OR_RETURN(NewLoop loop, ReadNewLoop(request));
  ASSIGN_OR_RETURN(const std::string id, NewLoopId(caller.routing_key));

  absl::ReleasableMutexLock lock(mutex_);
  auto earlier = FindCreated(caller, key);
  if (!earlier.ok() || *earlier != nullptr) return earlier;
  Owner& owner = OwnerFor(caller.identity);
  if (const uint64_t quota = quotas_.loops.Of(caller.identity); owner.loops >= quota) {
    return OverLimit("quota-loops", quota, "you have too many loops; delete some");
  }
  if (loops_.size() >= limits_.max_loops) {
    return OverLimit("max-loops", limits_.max_loops, "too many loops; delete some");
  }
  RETURN_IF_ERROR(AdmitBatch(loop.first, 0, owner.host));
  if (loop.witness) RETURN_IF_ERROR(owner.host.memory.Admit(EstimateBytes(*loop.witness)));
  auto session = std::make_shared<LoopSession>(id, std::move(loop), owner.host);
  ++owner.loops;
  auto entry = std::make_unique<const Entry>(caller.identity, session, key);
  if (!key.id.empty())
    created_.emplace(OwnerAndId(entry->identity, entry->created_by.id), entry.get());
  const OwnerAndId owned(entry->identity, session->id());
  loops_.emplace(owned, std::move(entry));
  lock.Release();

  const TimedMutex::Lock session_lock(session->mutex());
  session->OnChanged();
  return session;
}

absl::Status LoopRegistry::UnknownLoop(std::string_view id) const {
  if (id.empty()) return InvalidField("loop_id", "is required");
  return absl::NotFoundError(
      absl::StrCat("there is no loop ", Quote(id), ": it was deleted, went unused for ",
                   absl::FormatDuration(absl::Milliseconds(limits_.loop_idle_ms)),
                   ", or lived on a server that has stopped (loops are kept in memory only)"));
}

absl::StatusOr<std::shared_ptr<LoopSession>> LoopRegistry::Find(const Caller& caller,
                                                                const std::string& id) const {
  const OwnerAndId key(caller.identity, id);
  const absl::MutexLock lock(mutex_);
  const auto found = loops_.find(key);
  if (found == loops_.end()) return UnknownLoop(id);
  found->second->session->MarkUsed();
  return found->second->session;
}

v1::ListLoopsResponse LoopRegistry::List(const Caller& caller,
                                         const v1::ListLoopsRequest& request) const {
  const size_t size =
      request.page_size() == 0 ? kUsualPageSize : std::min(request.page_size(), kMaxPageSize);
  v1::ListLoopsResponse response;
  std::vector<std::shared_ptr<LoopSession>> page;
  {
    const absl::MutexLock lock(mutex_);
    for (auto loop = loops_.upper_bound({caller.identity, request.page_token()});
         loop != loops_.end() && loop->first.first == caller.identity; ++loop) {
      if (page.size() == size) {
        response.set_next_page_token(page.back()->id());
        break;
      }
      page.push_back(loop->second->session);
    }
  }
  const SteadyClock::time_point deadline = SteadyClock::now() + kMaxListWait;
  for (const std::shared_ptr<LoopSession>& session : page) {
    if (auto loop = session->DescribeBy(deadline)) *response.add_loops() = *std::move(loop);
  }
  return response;
}

std::shared_ptr<LoopSession> LoopRegistry::Remove(Loops::iterator loop) {
  --OwnerFor(loop->second->identity).loops;
  created_.erase(OwnerAndId(loop->second->identity, loop->second->created_by.id));
  return loops_.extract(loop).mapped()->session;
}

absl::Status LoopRegistry::Delete(const Caller& caller, const v1::DeleteLoopRequest& request) {
  ASSIGN_OR_RETURN(RequestKey key, ReadRequestKey(request));
  // As for other calls, the id need only be unique within the loop.
  if (!key.id.empty()) absl::StrAppend(&key.id, "\n", request.loop_id(), "\n", caller.identity);

  absl::ReleasableMutexLock lock(mutex_);
  const auto found = loops_.find({caller.identity, request.loop_id()});
  if (found == loops_.end()) {
    const bool is_retry = deletions_.Find(key).value_or(nullptr) != nullptr;
    return is_retry ? absl::OkStatus() : UnknownLoop(request.loop_id());
  }
  deletions_.Remember(key, {});
  const std::shared_ptr<LoopSession> session = Remove(found);
  lock.Release();
  session->Discard();
  return absl::OkStatus();
}

void LoopRegistry::InterruptAll() {
  const absl::MutexLock lock(mutex_);
  for (const auto& [key, entry] : loops_) entry->session->Interrupt();
}

size_t LoopRegistry::size() const {
  const absl::MutexLock lock(mutex_);
  return loops_.size();
}

LoopMemory& LoopRegistry::MemoryOf(const std::string& identity) {
  const absl::MutexLock lock(mutex_);
  return OwnerFor(identity).host.memory;
}

std::map<std::string, uint64_t> LoopRegistry::SizeByIdentity() const {
  const absl::MutexLock lock(mutex_);
  std::map<std::string, uint64_t> sizes;
  for (const auto& [identity, owner] : owners_) sizes[identity] = owner->loops;
  return sizes;
}

std::map<std::string, uint64_t> LoopRegistry::BytesByIdentity() const {
  const absl::MutexLock lock(mutex_);
  std::map<std::string, uint64_t> bytes;
  for (const auto& [identity, owner] : owners_) bytes[identity] = owner->host.memory.used();
  return bytes;
}

void LoopRegistry::ExpireIdleLoops() {
  const engine::Millis idle(limits_.loop_idle_ms);
  const SteadyClock::time_point now = SteadyClock::now();
  std::vector<std::shared_ptr<LoopSession>> expired;
  {
    const absl::MutexLock lock(mutex_);
    for (auto loop = loops_.begin(); loop != loops_.end();) {
      const auto current = loop++;
      if (current->second->session->IsUnusedSince(now - idle)) expired.push_back(Remove(current));
    }
  }
  for (const std::shared_ptr<LoopSession>& session : expired) session->Discard();
  executor_.PostAt(now + std::clamp(idle / 4, engine::Millis(1), kMaxSweepInterval),
                   [this] { ExpireIdleLoops(); });
}

}  // namespace tickwise::service
