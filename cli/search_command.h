// The base of `explore`, `check` and `diff`. They ask the model first, and with `--node` they ask
// real Nodes where it ends (docs/sampling.md). All of it runs on the main thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/real_node.h"
#include "cli/subject_command.h"

namespace tickwise::cli {

class SearchCommand : public SubjectCommand {
 protected:
  // Each prints the answer, and returns the exit code.
  virtual absl::StatusOr<int> AskModel(const files::SubjectMessage& subject,
                                       const Client& client) = 0;
  // `why` is a clause on why the model gave none.
  virtual absl::StatusOr<int> AskNodes(const std::string& why) = 0;

  // For AskModel to return, having printed nothing. Requires that there are nodes().
  static absl::Status LeaveToNodes(const std::string& why) { return absl::UnimplementedError(why); }
  // Whether a search is incomplete for more than its budgets.
  static bool MetGap(const v1::Exploration& search);
  // Where no profile fits, leaves the question to the Nodes.
  static absl::StatusOr<std::string> ProfileOf(const RealNode& node);
  // After an answer that the model could not finish: names --node, if that could help.
  void SuggestNode() const;

  // A command has one of these.
  Parameter NodeParameter();
  Parameter NodePairParameter();

  // Empty without --node.
  const std::vector<RealNode>& nodes() const { return nodes_; }

 private:
  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) final;
  absl::StatusOr<int> RunWithoutModel(const absl::Status& refusal) final;
  absl::Status OpenNodes();
  std::string Advice() const;

  std::optional<std::string> node_flag_;
  bool takes_pair_ = false;
  std::vector<RealNode> nodes_;
};

}  // namespace tickwise::cli
