#include "tests/differential/comparison.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/file.h"
#include "base/scratch_folder.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "conformance/programs/program_printer.h"
#include "runtimes/controlled_node.h"

namespace tickwise::tests {
namespace {

struct Printed {
  std::vector<std::string> lines;
  int exit_code = 0;

  auto operator<=>(const Printed&) const = default;
};

Printed PrintedBy(const v1::Order& order) {
  return {{order.lines().begin(), order.lines().end()}, order.exit_code()};
}

// A crash or a time-out gets an exit code that no order has.
Printed PrintedBy(const base::SubprocessResult& process) {
  const bool exited = process.end == base::SubprocessResult::End::kExited;
  return {base::SplitLines(process.out), exited ? process.code : -1};
}

std::string Describe(const Printed& printed) {
  return absl::StrCat("[", absl::StrJoin(printed.lines, ", "), "] exit ", printed.exit_code);
}

struct Comparison {
  absl::Status Sample() {
    std::set<Printed> seen;
    for (uint64_t seed = options.first_seed; seed < options.first_seed + options.samples; ++seed) {
      ASSIGN_OR_RETURN(const runtimes::NodeRun run, runtimes::RunErratically(command, seed));
      const Printed printed = PrintedBy(run.process);
      if (!seen.insert(printed).second) continue;
      ++tally.sampled;
      RETURN_IF_ERROR(Judge(printed, seed));
    }
    return absl::OkStatus();
  }

  // The list and the verdict come from different searches, so both must allow what Node printed.
  absl::Status Judge(const Printed& printed, uint64_t seed) {
    v1::CheckRequest request;
    *request.mutable_program() = program;
    request.set_profile(options.profile);
    v1::Observation& observed = *request.mutable_observed();
    observed.mutable_lines()->Assign(printed.lines.begin(), printed.lines.end());
    if (printed.exit_code >= 0) observed.set_exit_code(printed.exit_code);
    ASSIGN_OR_RETURN(const v1::CheckResponse judgement, client.Check(request));

    const bool listed = std::ranges::any_of(
        search.orders(), [&](const v1::Order& order) { return PrintedBy(order) == printed; });
    const bool possible = judgement.verdict() == v1::VERDICT_POSSIBLE;
    if (possible && (listed || !search.result().complete())) return absl::OkStatus();
    const bool undecided = judgement.verdict() == v1::VERDICT_UNKNOWN;
    ++(undecided ? tally.undecided : tally.missing);
    reports.push_back(absl::StrCat(undecided ? "undecided: " : "MISSING: ", Describe(printed),
                                   " from clock seed ", seed, " is ", listed ? "" : "not ",
                                   "listed, and check says: ", judgement.reason()));
    return absl::OkStatus();
  }

  absl::Status Replay() {
    for (const v1::Order& order : search.orders()) {
      ASSIGN_OR_RETURN(const runtimes::NodeRun run,
                       runtimes::ReplayWitness(command, order.witness()));
      ++tally.listed;
      if (PrintedBy(run.process) == PrintedBy(order)) {
        ++tally.replayed;
        if (run.departures == 0) ++tally.replayed_exactly;
      } else {
        reports.push_back(absl::StrCat("not replayed: ", order.witness(), " is ",
                                       Describe(PrintedBy(order)), ", and Node printed ",
                                       Describe(PrintedBy(run.process))));
      }
    }
    return absl::OkStatus();
  }

  const Client& client;
  const v1::Program& program;
  const ComparisonOptions& options;
  const v1::ExploreResponse& search;
  runtimes::NodeCommand command;
  Tally& tally;
  std::vector<std::string> reports = {};
};

}  // namespace

absl::StatusOr<std::vector<std::string>> CompareWithNode(const Client& client,
                                                         const v1::Program& program,
                                                         const ComparisonOptions& options,
                                                         Tally& tally) {
  ASSIGN_OR_RETURN(const conformance::PrintedProgram script,
                   conformance::PrintProgram(program, options.profile));
  ASSIGN_OR_RETURN(const base::ScratchFolder scratch, base::ScratchFolder::Create());
  const runtimes::NodeCommand command{.node = options.node,
                                      .script = scratch.path() / "program.cjs"};

  v1::ExploreRequest request;
  *request.mutable_program() = program;
  request.set_profile(options.profile);
  ASSIGN_OR_RETURN(const v1::ExploreResponse search, client.Explore(request));
  ++tally.programs;
  if (!search.result().complete()) ++tally.incomplete_searches;

  Comparison comparison{client, program, options, search, command, tally};
  absl::Status status = base::WriteFile(command.script, script.source);
  if (status.ok()) status = comparison.Sample();
  if (status.ok() && options.replay) status = comparison.Replay();
  RETURN_IF_ERROR(status);
  if (!comparison.reports.empty()) comparison.reports.push_back(script.source);
  return std::move(comparison.reports);
}

}  // namespace tickwise::tests
