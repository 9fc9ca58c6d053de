// Remembers the answers to the last few requests that had an id, so that a retry is answered again
// and not carried out twice. Each LoopSession and the registry keep one, under their own locks.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/status/statusor.h"
#include "engine/loop/fifo.h"
#include "google/protobuf/message_lite.h"
#include "service/convert/errors.h"

namespace tickwise::service {

// A request's id, and a digest by which to tell a retry from another call with the same id.
struct RequestKey {
  std::string id;
  size_t digest = 0;
};

template <typename Request>
absl::StatusOr<RequestKey> ReadRequestKey(const Request& request) {
  constexpr size_t kMaxIdBytes = 128;
  if (request.request_id().empty()) return RequestKey();
  if (request.request_id().size() > kMaxIdBytes) {
    return InvalidField("request_id", "must have at most 128 bytes");
  }
  return RequestKey{request.request_id(),
                    absl::HashOf(request.GetTypeName(), request.SerializeAsString())};
}

inline absl::Status ReusedRequestId(std::string_view id) {
  return InvalidField("request_id", Quote(id) + " was already used for a different request");
}

template <typename Answer>
class RecentRequests {
 public:
  explicit RecentRequests(size_t capacity) : capacity_(capacity) {}

  // Null for a request that is new.
  absl::StatusOr<const Answer*> Find(const RequestKey& key) const {
    const auto found = answers_.find(key.id);
    if (found == answers_.end()) return nullptr;
    if (found->second.first != key.digest) return ReusedRequestId(key.id);
    return &found->second.second;
  }

  void Remember(const RequestKey& key, Answer answer) {
    if (key.id.empty()) return;
    const auto [place, is_new] = answers_.try_emplace(key.id, key.digest, std::move(answer));
    if (!is_new) return;
    order_.Push(&place->first);
    if (order_.size() > capacity_) answers_.erase(answers_.find(*order_.Pop()));
  }

  size_t size() const { return order_.size(); }

 private:
  size_t capacity_;
  absl::node_hash_map<std::string, std::pair<size_t, Answer>> answers_;
  engine::Fifo<const std::string*> order_;
};

}  // namespace tickwise::service
