// Every step that a client has taken in a scenario, with what it did, as a tree. The search reads
// only this tree, so it stays consistent whatever the client does, and needs no round trip for a
// step that it knows. The client is brought along when a new step needs it, and each step that it
// repeats is compared with the first time. ScenarioSubject calls it, on the search's thread.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "engine/hosted/batch.h"
#include "engine/node/profile.h"
#include "tickwise/v1/loop_service.pb.h"

namespace tickwise::service {

using Steps = google::protobuf::RepeatedPtrField<v1::ScenarioStep>;
using StepResults = google::protobuf::RepeatedPtrField<v1::CallbackResult>;
// One round trip to the client.
using Exchange = std::function<absl::StatusOr<StepResults>(Steps)>;

class StepTree {
 public:
  struct Node {
    // Null for the root, which stands before the first step.
    Node* parent = nullptr;
    v1::ScenarioStep step;
    v1::CallbackResult result;
    // The same for the engine.
    engine::Batch done;
    absl::flat_hash_map<std::string, Node*> next;
  };

  StepTree(const engine::NodeProfile& profile, Exchange exchange);

  // Begins a run, and gives the root.
  Node& Restart();
  // The node that `step` leads to from `from`; null if no run has gone that way.
  static Node* Find(const Node& from, std::string_view key);
  // Has the client take `step` after the steps up to `from`. The caller lists the result in
  // `from.next`.
  absl::StatusOr<Node*> Extend(Node& from, v1::ScenarioStep step);
  // Has the client take the steps up to `node`, unless this run has.
  absl::Status Repeat(Node& node);

  // An estimate.
  size_t bytes() const { return bytes_; }

 private:
  absl::Status Take(Node& last, bool is_new);
  absl::Status Adopt(v1::CallbackResult result, Node& node);

  const engine::NodeProfile& profile_;
  const Exchange exchange_;
  std::deque<Node> nodes_;
  // The client's last step in this run.
  Node* client_at_ = nullptr;
  size_t bytes_ = 0;
};

// FAILED_PRECONDITION, for a step in which the client `now` does other than it did `before`.
absl::Status NotRepeated(const v1::ScenarioStep& step, std::string_view before,
                         std::string_view now);

}  // namespace tickwise::service
