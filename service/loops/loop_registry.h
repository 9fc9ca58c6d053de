// A server's hosted loops, by owner: it creates, finds, lists and deletes them, and discards those
// that go unused. To any other caller than its owner a loop does not exist. Every call of
// LoopService comes here first. Thread-safe.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "service/loops/caller.h"
#include "service/loops/loop_session.h"
#include "service/loops/recent_requests.h"
#include "service/quotas.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

class LoopRegistry {
 public:
  // `limits` must outlive the registry, and `executor` must be stopped before it is destroyed.
  LoopRegistry(const Limits& limits, Executor& executor, Quotas quotas = {});

  absl::StatusOr<std::shared_ptr<LoopSession>> Create(const Caller& caller,
                                                      const v1::CreateLoopRequest& request);
  // Counts as a use of the loop.
  absl::StatusOr<std::shared_ptr<LoopSession>> Find(const Caller& caller,
                                                    const std::string& id) const;
  v1::ListLoopsResponse List(const Caller& caller, const v1::ListLoopsRequest& request) const;
  absl::Status Delete(const Caller& caller, const v1::DeleteLoopRequest& request);
  // Cuts every long callback short, for a server that stops.
  void InterruptAll();

  size_t size() const;
  uint64_t bytes() const { return memory_.used(); }
  LoopMemory& MemoryOf(const std::string& identity);
  // These have each identity that has ever had a loop or a search of one.
  std::map<std::string, uint64_t> SizeByIdentity() const;
  std::map<std::string, uint64_t> BytesByIdentity() const;

 private:
  // A caller's identity, and a loop's id or a request's. The views point into the Entry.
  using OwnerAndId = std::pair<std::string_view, std::string_view>;
  struct Entry {
    std::string identity;
    std::shared_ptr<LoopSession> session;
    RequestKey created_by;
  };
  struct Owner {
    LoopHost host;
    uint64_t loops = 0;
  };
  using Loops = std::map<OwnerAndId, std::unique_ptr<const Entry>>;

  Owner& OwnerFor(const std::string& identity) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status UnknownLoop(std::string_view id) const;
  // Null if the request is new.
  absl::StatusOr<std::shared_ptr<LoopSession>> FindCreated(const Caller& caller,
                                                           const RequestKey& key) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::shared_ptr<LoopSession> Remove(Loops::iterator loop) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ExpireIdleLoops();

  const Limits& limits_;
  Executor& executor_;
  const Quotas quotas_;
  LoopMemory memory_{limits_};
  // Never held while a loop's mutex is taken, so that one busy loop delays no other.
  mutable absl::Mutex mutex_;
  // Never removed, since a stream can keep a deleted loop alive.
  std::map<std::string, std::unique_ptr<Owner>> owners_ ABSL_GUARDED_BY(mutex_);
  Loops loops_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<OwnerAndId, const Entry*> created_ ABSL_GUARDED_BY(mutex_);
  RecentRequests<std::monostate> deletions_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tickwise::service
