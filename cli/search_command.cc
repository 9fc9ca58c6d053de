#include "cli/search_command.h"

#include <algorithm>
#include <array>
#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "cli/interruption.h"
#include "cli/presentation.h"

namespace tickwise::cli {

Parameter SearchCommand::NodeParameter() {
  return {"--node PATH",
          "Really run the script on this Node: to confirm the model, and to sample orders where "
          "the model ends, by default for up to 60 s",
          &node_flag_};
}

Parameter SearchCommand::NodePairParameter() {
  takes_pair_ = true;
  return {"--node A,B",
          "Really run the script on these two Nodes: to confirm the model, and to sample orders "
          "where the model ends, by default for up to 60 s each",
          &node_flag_};
}

bool SearchCommand::MetGap(const v1::Exploration& search) {
  const auto is_budget = [](const std::string& cause) { return cause.starts_with("the search "); };
  return !std::ranges::all_of(search.causes(), is_budget);
}

absl::StatusOr<std::string> SearchCommand::ProfileOf(const RealNode& node) {
  absl::StatusOr<std::string> profile =
      runtimes::ProfileOfNode(node.info().node_version, node.info().uv_version);
  if (!profile.ok()) return LeaveToNodes("no profile describes " + node.name());
  return profile;
}

absl::Status SearchCommand::OpenNodes() {
  if (!node_flag_ || !nodes_.empty()) return absl::OkStatus();
  std::vector<std::string> programs = {*node_flag_};
  if (takes_pair_) {
    programs = absl::StrSplit(*node_flag_, ',', absl::SkipEmpty());
    if (programs.size() != 2) {
      return absl::InvalidArgumentError("--node takes two paths, such as old/bin/node,node");
    }
  }
  ASSIGN_OR_RETURN(const RealRunFlags flags, real_run_flags());
  for (const std::string& program : programs) {
    ASSIGN_OR_RETURN(RealNode node, RealNode::Open(program, flags));
    nodes_.push_back(std::move(node));
  }
  return absl::OkStatus();
}

absl::StatusOr<int> SearchCommand::RunOn(const files::SubjectMessage& subject,
                                         const Client& client) {
  RETURN_IF_ERROR(OpenNodes());
  if (nodes_.size() == 1) {
    const absl::StatusOr<std::string> own = ProfileOf(nodes_[0]);
    if (!has_profile()) {
      RETURN_IF_ERROR(own.status());
      set_profile(*own);
    } else if (own.ok() && *own != profile()) {
      PrintWarnings(
          std::array{absl::StrCat(nodes_[0].name(), " schedules as ", *own, ", not ", profile())});
    }
  }
  absl::StatusOr<int> exit_code = AskModel(subject, client);
  if (Interrupted()) return ExitCodeOfInterruption();
  return exit_code;
}

absl::StatusOr<int> SearchCommand::RunWithoutModel(const absl::Status& refusal) {
  if (!node_flag_) {
    if (profile() == "browser") return refusal;
    return absl::Status(refusal.code(), absl::StrCat(refusal.message(), "\n", Advice()));
  }
  RETURN_IF_ERROR(OpenNodes());
  CatchInterruptions();
  absl::StatusOr<int> exit_code = AskNodes(std::string(refusal.message()));
  if (Interrupted()) return ExitCodeOfInterruption();
  return exit_code;
}

void SearchCommand::SuggestNode() const {
  if (!node_flag_ && real_run_flags().ok()) std::cerr << "tickwise: " << Advice() << "\n";
}

std::string SearchCommand::Advice() const {
  return takes_pair_
             ? "To sample its orders on two real Nodes, add --node A,B. It then really runs."
             : "To sample its orders on a real Node, add --node PATH. It then really runs.";
}

}  // namespace tickwise::cli
