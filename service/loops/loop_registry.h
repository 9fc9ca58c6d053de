#ifndef TICKWISE_SERVICE_LOOPS_LOOP_REGISTRY_H_
#define TICKWISE_SERVICE_LOOPS_LOOP_REGISTRY_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "service/loops/caller.h"
#include "service/loops/loop_session.h"
#include "service/loops/recent_requests.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

// A server's loops, by owner. To anybody else a loop does not exist. Thread-safe.
class LoopRegistry {
 public:
  // `limits` must outlive the registry, and `executor` must be stopped before it is destroyed.
  LoopRegistry(const Limits& limits, Executor& executor);

  absl::StatusOr<std::shared_ptr<LoopSession>> Create(const Caller& caller,
                                                      const v1::CreateLoopRequest& request);
  // Counts as a use of the loop.
  absl::StatusOr<std::shared_ptr<LoopSession>> Find(const Caller& caller,
                                                    const std::string& id) const;
  v1::ListLoopsResponse List(const Caller& caller, const v1::ListLoopsRequest& request) const;
  absl::Status Delete(const Caller& caller, const v1::DeleteLoopRequest& request);
  // Cuts every long callback short, for a server that stops.
  void DoomAll();

  size_t size() const;
  uint64_t bytes() const { return host_.memory.used(); }

 private:
  // An identity with a loop's id or a request's. A key's text belongs to its entry.
  using Owned = std::pair<std::string_view, std::string_view>;
  struct Entry {
    std::string identity;
    std::shared_ptr<LoopSession> session;
    RequestKey created_by;
  };
  using Loops = std::map<Owned, std::unique_ptr<const Entry>>;

  absl::Status UnknownLoop(std::string_view id) const;
  // These two require the mutex. Null if the request is new.
  absl::StatusOr<std::shared_ptr<LoopSession>> FindCreated(const Caller& caller,
                                                           const RequestKey& key) const;
  std::shared_ptr<LoopSession> Remove(Loops::iterator loop);
  void ExpireIdleLoops();

  LoopHost host_;
  // Never held while a loop's mutex is taken, so that one busy loop delays no other.
  mutable std::mutex mutex_;
  Loops loops_;
  absl::flat_hash_map<Owned, const Entry*> created_;
  RecentRequests<std::monostate> deletions_;
};

}  // namespace tickwise::service

#endif  // TICKWISE_SERVICE_LOOPS_LOOP_REGISTRY_H_
