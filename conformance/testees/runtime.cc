#include "conformance/testees/runtime.h"

#include <csignal>
#include <cstdint>
#include <map>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/subprocess.h"
#include "engine/node/profile.h"
#include "runtimes/chromium/chromium.h"
#include "runtimes/controlled_node.h"

namespace tickwise::conformance {
namespace {

constexpr size_t kComplaintBytes = 1000;

// A shell that outlives the runtime reports its signal as an exit code.
base::SubprocessResult SeeThroughShell(base::SubprocessResult result) {
  for (const int signal : {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV}) {
    if (result.end == base::SubprocessResult::End::kExited && result.code == 128 + signal) {
      result.end = base::SubprocessResult::End::kSignalled;
      result.code = signal;
    }
  }
  return result;
}

// A CI job's FORCE_COLOR would colour the numbers that console.log prints. To Deno even "0" does.
std::map<std::string, std::string> PlainOutput() {
  return {{"FORCE_COLOR", ""}, {"NO_COLOR", "1"}};
}

runtimes::NodeCommand ControlledCommand(const Runtime& runtime, const StagedCase& staged) {
  return {.node = runtime.info.executable,
          .script = staged.path,
          .env = PlainOutput(),
          .timeout = runtime.timeout,
          .interrupted = runtime.interrupted};
}

absl::StatusOr<RuntimeRun> InterpretControlled(const absl::StatusOr<runtimes::NodeRun>& run,
                                               const StagedCase& staged) {
  RETURN_IF_ERROR(run.status());
  return InterpretRun(run->process, staged);
}

// A table's profiles already say which Node can run a case.
bool DerivesNeeds(const Runtime& runtime, const std::string& profile) {
  const runtimes::RuntimeInfo& info = runtime.info;
  return !info.IsNode() ||
         runtimes::ProfileOfNode(info.node_version, info.uv_version).value_or("") != profile;
}

}  // namespace

absl::StatusOr<RuntimeRun> InterpretRun(base::SubprocessResult process, const StagedCase& staged) {
  const base::SubprocessResult result = SeeThroughShell(std::move(process));
  if (result.end == base::SubprocessResult::End::kInterrupted) {
    return absl::CancelledError("interrupted");
  }
  if (result.end != base::SubprocessResult::End::kExited) {
    return absl::AbortedError(absl::StrCat("the runtime ", result.DescribeEnd()));
  }
  RuntimeRun run{.order = {base::OutputLines(result.out), result.code}};
  if (!result.err.empty()) {
    run.complaint =
        absl::StripAsciiWhitespace(staged.WithoutFolder(result.err)).substr(0, kComplaintBytes);
  }
  return run;
}

absl::Status Runtime::Probe(const std::vector<Case>& cases, const std::string& profile) {
  if (browser != nullptr) return absl::OkStatus();
  const Needs microtask{.of_scripts = {"queueMicrotask"}};
  const Needs hrtime{.of_scripts = {"process.hrtime"}};
  const std::string listed(engine::ListedProfileOf(profile));
  Needs needs;
  if (DerivesNeeds(*this, profile)) {
    needs.Add(microtask);
    needs.Add(hrtime);
  }
  for (const Case& entry : cases) {
    // A case that is still to be recorded names no profile.
    if (!entry.expectations.empty() && !entry.expectations.contains(listed)) continue;
    ASSIGN_OR_RETURN(const CaseScript script, CaseScript::Of(entry, profile));
    needs.Add(script.NeedsOf(entry, DerivesNeeds(*this, profile)));
  }
  ASSIGN_OR_RETURN(lacks, Lacks::Probe(command, needs));
  dialect = {.has_queue_microtask = lacks.MissingFor(microtask).empty(),
             .has_hrtime = lacks.MissingFor(hrtime).empty()};
  return absl::OkStatus();
}

std::set<std::string> Runtime::MissingFor(const Case& entry, const CaseScript& script) const {
  if (lacks.empty()) return {};
  return lacks.MissingFor(script.NeedsOf(entry, /*derived=*/true));
}

absl::StatusOr<RuntimeRun> Runtime::Run(const StagedCase& staged, int number) const {
  if (browser != nullptr) {
    if (staged.script.is_program) return absl::UnimplementedError("a browser runs only scripts");
    ASSIGN_OR_RETURN(const std::string output,
                     browser->Run(staged.script.files, timeout, interrupted));
    return RuntimeRun{.order = {base::OutputLines(output), 0}};
  }
  if (erratic && !staged.script.unmodelled) {
    const uint64_t seed = std::hash<std::string>()(staged.script.Listing()) + number;
    return InterpretControlled(runtimes::RunErratically(ControlledCommand(*this, staged), seed),
                               staged);
  }
  std::map<std::string, std::string> env = PlainOutput();
  if (info.uses_io_uring) env["UV_USE_IO_URING"] = "0";
  ASSIGN_OR_RETURN(base::SubprocessResult process,
                   base::RunSubprocess({.argv = base::ShellCommand(command, staged.path),
                                        .env = env,
                                        .timeout = timeout,
                                        .interrupted = interrupted}));
  return InterpretRun(std::move(process), staged);
}

absl::StatusOr<RuntimeRun> Runtime::Replay(const StagedCase& staged,
                                           const std::string& witness) const {
  return InterpretControlled(runtimes::ReplayWitness(ControlledCommand(*this, staged), witness),
                             staged);
}

}  // namespace tickwise::conformance
