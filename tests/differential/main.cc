// Compares the explorer with real Nodes on random programs. See docs/replay.md.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "conformance/programs/program_generator.h"
#include "service/server.h"
#include "tests/differential/comparison.h"

ABSL_FLAG(uint64_t, programs, 300, "How many programs to generate");
ABSL_FLAG(uint64_t, first, 0, "The number of the first program");
ABSL_FLAG(uint64_t, seed, 1, "Chooses the programs");
ABSL_FLAG(uint64_t, samples, 5, "Runs of each program on each Node, on an erratic clock");
ABSL_FLAG(std::vector<std::string>, profiles,
          std::vector<std::string>({"node10", "node18", "node20", "node24"}),
          "The Nodes to sample, each in $TICKWISE_RUNTIMES/PROFILE/bin");
ABSL_FLAG(std::vector<std::string>, replay, std::vector<std::string>({"node18", "node24"}),
          "Those of --profiles on which to replay every listed order");

namespace tickwise::tests {
namespace {

constexpr uint64_t kLeastPercentReplayed = 98;

absl::StatusOr<Tally> CompareAll(const Client& client, const std::string& profile) {
  const char* const runtimes = std::getenv("TICKWISE_RUNTIMES");
  if (runtimes == nullptr) {
    return absl::FailedPreconditionError("set TICKWISE_RUNTIMES to what tools/runtimes prints");
  }
  ComparisonOptions options{
      .profile = profile,
      .node = absl::StrCat(runtimes, "/", profile, "/bin/node"),
      .samples = absl::GetFlag(FLAGS_samples),
      .replay = std::ranges::count(absl::GetFlag(FLAGS_replay), profile) > 0,
  };
  Tally tally;
  for (uint64_t i = 0; i < absl::GetFlag(FLAGS_programs); ++i) {
    const uint64_t number = absl::GetFlag(FLAGS_first) + i;
    options.first_seed = number * options.samples;
    const v1::Program program = conformance::GenerateProgram(absl::GetFlag(FLAGS_seed), number);
    ASSIGN_OR_RETURN(const auto reports, CompareWithNode(client, program, options, tally));
    if (reports.empty()) continue;
    std::cout << "Program " << number << " on " << profile << ":\n"
              << absl::StrJoin(reports, "\n") << std::endl;
  }
  return tally;
}

std::string Summary(const Tally& tally) {
  std::string text = absl::StrFormat(
      "%d programs (%d incomplete); %d orders sampled, %d missing, %d undecided", tally.programs,
      tally.incomplete_searches, tally.sampled, tally.missing, tally.undecided);
  if (tally.listed == 0) return text;
  const double percent =
      100 * static_cast<double>(tally.replayed) / static_cast<double>(tally.listed);
  return absl::StrFormat("%s; %d of %d listed orders replayed (%.1f%%), %d of them exactly", text,
                         tally.replayed, tally.listed, percent, tally.replayed_exactly);
}

absl::StatusOr<bool> Agrees() {
  ASSIGN_OR_RETURN(const std::unique_ptr<service::Server> server, service::Server::Start());
  const Client client(server->InProcessChannel());
  bool agrees = true;
  for (const std::string& profile : absl::GetFlag(FLAGS_profiles)) {
    ASSIGN_OR_RETURN(const Tally tally, CompareAll(client, profile));
    std::cout << profile << ": " << Summary(tally) << std::endl;
    agrees &= tally.missing == 0 && tally.replayed * 100 >= tally.listed * kLeastPercentReplayed;
  }
  return agrees;
}

}  // namespace
}  // namespace tickwise::tests

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("Compares the explorer with real Nodes on random programs.");
  absl::ParseCommandLine(argc, argv);
  const absl::StatusOr<bool> agrees = tickwise::tests::Agrees();
  if (agrees.ok()) return *agrees ? 0 : 1;
  std::cerr << agrees.status().message() << "\n";
  return 2;
}
