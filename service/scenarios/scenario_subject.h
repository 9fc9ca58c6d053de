// A client's scenario as a Subject, so that the engine's search can run it. Each run is a hosted
// loop on the search's world, whose client callbacks are answered from a StepTree. ExploreScenario
// makes one, and the search calls it on the same thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/explore/explore.h"
#include "engine/hosted/hosted_loop.h"
#include "engine/loop/subject.h"
#include "service/scenarios/step_tree.h"

namespace tickwise::service {

class ScenarioSubject final : public engine::Subject {
 public:
  ScenarioSubject(const engine::NodeProfile& profile, bool ignores_clock_values, Exchange exchange);

  // Once this is an error, every run is interrupted.
  const absl::Status& status() const { return status_; }
  // An estimate.
  size_t bytes() const { return tree_.bytes(); }

  // A search tells orders apart by their lines, so each run prints one more, which says how it
  // ended. This takes that line off. It gives the client's last result, or null if the run passed.
  const v1::CallbackResult* TakeFailure(engine::Order& order) const;

  engine::RunResult Run(engine::World& world, engine::Observer& observer,
                        const engine::RunLimits& limits) override;
  engine::SourceLocation Locate(engine::Site site) const override;
  std::string_view profile_name() const override { return profile_.name; }
  // We never see the scenario's code. A witness of another one is found out as it is followed.
  uint32_t Fingerprint() const override { return 0; }

 private:
  using Node = StepTree::Node;
  // Where one run is.
  struct Place {
    engine::World& world;
    Node* node = nullptr;
    engine::Micros last_clock_read{0};
  };

  absl::Status RunClientCallback(engine::HostedLoop& hosted, Place& place);
  absl::Status Start(Place& place);
  absl::Status Invoke(const engine::HostedLoop& hosted, Place& place);
  // Gives the line for TakeFailure.
  absl::StatusOr<size_t> End(const engine::RunResult& result, std::string_view printed, Node& last);
  engine::Site SiteOf(std::string_view what, std::string_view label);

  const engine::NodeProfile& profile_;
  const bool ignores_clock_values_;
  StepTree tree_;
  absl::Status status_;
  // Sites and failures are numbered from 1.
  absl::flat_hash_map<std::string, engine::Site> sites_;
  std::vector<std::string> phrases_;
  // By the error's message and a digest of the output, so that an order has its own traceback.
  absl::flat_hash_map<std::pair<std::string_view, size_t>, size_t> failure_numbers_;
  std::vector<const v1::CallbackResult*> failures_;
};

}  // namespace tickwise::service
