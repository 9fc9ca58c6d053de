// A real Node that `--node` names, together with the script that it is to run. `explore`, `check`
// and `diff` use it to sample the script and to confirm the model, on the main thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/subprocess.h"
#include "cli/subject_command.h"
#include "runtimes/runtime_info.h"
#include "runtimes/sample/sampler.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

// `program` is a path, or a name on PATH.
absl::StatusOr<runtimes::RuntimeInfo> ProbeNode(const std::string& program);

// Where a run departs from an order, as a clause. Empty if it does not.
std::string FirstDifference(const std::vector<std::string>& lines, int exit_code,
                            const base::SubprocessResult& actual);

// Replaces the line at the bottom of a terminal.
void ShowStatus(std::string_view text);

class RealNode {
 public:
  static absl::StatusOr<RealNode> Open(const std::string& program, RealRunFlags flags);

  // "Node 24.16.0".
  std::string name() const { return "Node " + info_.node_version; }
  const runtimes::RuntimeInfo& info() const { return info_; }
  // What runs the script.
  std::vector<std::string> Command() const;

  // Replays an order of the model. If this Node prints something else, says so in a clause.
  absl::StatusOr<std::string> WhyNotPrinted(const v1::Order& order,
                                            const std::string& profile) const;

  sample::SampleOptions Options() const;
  absl::StatusOr<sample::Sample> TakeSample(
      std::optional<sample::Sought> sought = std::nullopt) const;

 private:
  RealNode(std::string program, RealRunFlags flags, runtimes::RuntimeInfo info)
      : program_(std::move(program)), flags_(std::move(flags)), info_(std::move(info)) {}

  std::string program_;
  RealRunFlags flags_;
  runtimes::RuntimeInfo info_;
};

}  // namespace tickwise::cli
