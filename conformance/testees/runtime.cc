#include "conformance/testees/runtime.h"

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <map>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/subprocess.h"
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

absl::StatusOr<base::SubprocessResult> ProcessOf(const absl::StatusOr<runtimes::NodeRun>& run) {
  RETURN_IF_ERROR(run.status());
  return run->process;
}

absl::StatusOr<RuntimeRun> Interpret(absl::StatusOr<base::SubprocessResult> process,
                                     const StagedCase& staged) {
  RETURN_IF_ERROR(process.status());
  const base::SubprocessResult result = SeeThroughShell(*std::move(process));
  if (result.end == base::SubprocessResult::End::kInterrupted)
    return absl::CancelledError("interrupted");
  if (result.end != base::SubprocessResult::End::kExited) {
    return absl::AbortedError(absl::StrCat("the runtime ", result.DescribeEnd()));
  }
  const std::string complaint =
      absl::StrReplaceAll(result.err, {{staged.folder.path().string() + "/", ""}});
  return RuntimeRun{{base::OutputLines(result.out), result.code},
                    std::string(absl::StripAsciiWhitespace(complaint).substr(0, kComplaintBytes))};
}

}  // namespace

absl::StatusOr<StagedCase> StagedCase::Create(const Case& entry, const std::string& profile) {
  v1::Script script;
  std::vector<Caveat> caveats;
  if (const auto* program = std::get_if<v1::Program>(&entry.subject)) {
    ASSIGN_OR_RETURN(PrintedProgram printed, PrintProgram(*program, profile));
    script.set_entry(kDefaultEntry);
    (*script.mutable_files())[kDefaultEntry] = printed.source;
    caveats = printed.caveats;
  } else {
    script = std::get<v1::Script>(entry.subject);
  }
  ASSIGN_OR_RETURN(base::ScratchFolder folder, base::ScratchFolder::Create());
  for (const auto& [path, content] : script.files()) {
    RETURN_IF_ERROR(base::WriteWholeFile(folder.path() / path, content));
  }
  std::string path = (folder.path() / script.entry()).string();
  return StagedCase{
      std::move(folder), std::move(path), script.files().at(script.entry()), std::move(caveats),
      std::holds_alternative<v1::Script>(entry.subject) ? std::optional(script) : std::nullopt};
}

std::optional<std::string> StagedCase::FindCaveat(Caveat::Kind kind) const {
  const auto found = std::ranges::find(caveats, kind, &Caveat::kind);
  return found == caveats.end() ? std::nullopt : std::optional(found->text);
}

std::string Runtime::Name() const {
  if (info.product.empty()) return command;
  return info.version.empty() ? info.product : absl::StrCat(info.product, " ", info.version);
}

absl::StatusOr<RuntimeRun> Runtime::Run(const StagedCase& staged, int number) const {
  if (browser != nullptr) {
    if (!staged.script) return absl::UnimplementedError("a browser runs only scripts");
    ASSIGN_OR_RETURN(const std::string output, browser->Run(*staged.script, timeout, interrupted));
    return RuntimeRun{{base::OutputLines(output), 0}, ""};
  }
  if (erratic) {
    const uint64_t seed = std::hash<std::string>()(staged.source) + number;
    return Interpret(ProcessOf(runtimes::RunErratically(ControlledCommand(*this, staged), seed)),
                     staged);
  }
  std::map<std::string, std::string> env = PlainOutput();
  if (info.uses_io_uring) env["UV_USE_IO_URING"] = "0";
  return Interpret(base::RunSubprocess({.argv = base::ShellCommand(command, staged.path),
                                        .env = env,
                                        .timeout = timeout,
                                        .interrupted = interrupted}),
                   staged);
}

absl::StatusOr<RuntimeRun> Runtime::Replay(const StagedCase& staged,
                                           const std::string& witness) const {
  return Interpret(ProcessOf(runtimes::ReplayWitness(ControlledCommand(*this, staged), witness)),
                   staged);
}

}  // namespace tickwise::conformance
