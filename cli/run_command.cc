#include <cstdint>
#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "base/status_macros.h"
#include "cli/chrome_trace.h"
#include "cli/commands.h"
#include "cli/presentation.h"
#include "cli/run_printer.h"
#include "cli/subject_command.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

class RunCommand final : public SubjectCommand {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "run",
        .summary = "Run a script or program once, on virtual time",
        .parameters = WithCommonParameters({
            ProfileParameter(),
            {"--trace", "Print a table of the callbacks and their output", &trace_},
            {"--trace-out FILE", "Also write Chrome trace-event JSON, for Perfetto", &trace_out_},
            {"--seed N", "Take a random legal schedule, and print its witness", &seed_},
            {"--witness W", "Take the schedule of an order from explore or check", &witness_},
        }),
        .notes = R"(Examples:
  tickwise run app.js --profile node18
  tickwise run examples/phases.yaml --trace
  tickwise run app.js --io-latency 95 --file data/ -- --verbose

Exits with the script's code, or with 2 if Tickwise could not run it to its end.)",
    };
  }

 private:
  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) override {
    if (seed_ && witness_) return absl::InvalidArgumentError("give --seed or --witness, not both");
    v1::RunRequest request;
    files::SetSubject(subject, request);
    request.set_profile(profile());
    if (seed_) request.set_seed(*seed_);
    if (witness_) request.set_witness(*witness_);
    request.set_include_events(trace_ || trace_out_ || json());
    request.set_max_callbacks(max_callbacks());
    request.set_time_limit_ms(time_limit_ms());

    std::optional<ChromeTrace> chrome_trace;
    if (trace_out_) {
      RETURN_IF_ERROR(RefuseToOverwriteInput(*trace_out_, subject));
      chrome_trace.emplace(*trace_out_, profile());
    }

    const std::unique_ptr<RunPrinter> printer = MakePrinter();
    std::optional<v1::RunResult> result;
    const absl::Status status = client.Run(request, [&](const v1::RunResponse& part) {
      printer->Print(part);
      if (chrome_trace) chrome_trace->Add(part);
      result = part.result();
      return std::cout.flush().good();
    });
    if (!result) return status.ok() ? absl::InternalError("the service sent nothing") : status;
    if (!status.ok()) result->set_message(status.message());

    const bool ended = status.ok() && EndedByItself(*result);
    printer->Finish(*result, ended ? result->exit_code() : kExitBadInput);
    PrintWarnings(result->warnings());
    if (chrome_trace) {
      RETURN_IF_ERROR(chrome_trace->Finish());
    }
    if (result->reason() == v1::END_REASON_UNSUPPORTED ||
        result->reason() == v1::END_REASON_INVALID_SOURCE) {
      return absl::UnimplementedError(result->message());
    }
    if (!ended) return absl::AbortedError(result->message());
    return result->exit_code();
  }

  std::unique_ptr<RunPrinter> MakePrinter() const {
    if (json()) return MakeJsonPrinter(profile());
    return trace_ ? MakeTracePrinter() : MakeOutputPrinter();
  }

  bool trace_ = false;
  std::optional<std::string> trace_out_;
  std::optional<uint64_t> seed_;
  std::optional<std::string> witness_;
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace tickwise::cli
