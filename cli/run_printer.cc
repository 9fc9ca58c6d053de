#include "cli/run_printer.h"

#include <iostream>
#include <string_view>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/presentation.h"
#include "cli/trace_table.h"
#include "clients/cpp/describe.h"
#include "clients/cpp/output.h"

namespace tickwise::cli {
namespace {

// Beside the script's own output, so on standard error.
void PrintNotes(const v1::RunResponse& part) {
  for (const v1::TestResult& test : part.tests()) {
    std::cerr << "tickwise: "
              << (test.has_failure() ? "failed"
                  : test.skipped()   ? "skipped"
                                     : "passed")
              << ": " << (test.name().empty() ? "the file" : base::Printable(test.name())) << "\n";
    if (test.has_failure()) std::cerr << "  " << FormatFailure(test.failure(), "    ") << "\n";
  }
  if (!part.witness().empty()) std::cerr << "tickwise: witness: " << part.witness() << "\n";
}

bool IsStandardOutput(const v1::Output& output) {
  return output.stream() == v1::OUTPUT_STREAM_STDOUT;
}

class OutputPrinter final : public RunPrinter {
 public:
  void Print(const v1::RunResponse& part) override {
    for (const v1::Output& output : part.output()) {
      (IsStandardOutput(output) ? std::cout : std::cerr) << OutputBytes(output);
    }
    PrintNotes(part);
  }
};

class TracePrinter final : public RunPrinter {
 public:
  void Print(const v1::RunResponse& part) override {
    for (const v1::Event& event : part.events()) table_.Add(event);
    std::cout << table_.TakeText();
    for (const v1::Output& output : part.output()) {
      if (!IsStandardOutput(output)) std::cerr << OutputBytes(output);
    }
    PrintNotes(part);
  }

 private:
  TraceTable table_;
};

class JsonPrinter final : public RunPrinter {
 public:
  explicit JsonPrinter(std::string profile) : profile_(std::move(profile)) {}

  void Print(const v1::RunResponse& part) override {
    if (!std::exchange(begun_, true)) std::cout << R"({"events":[)";
    for (const v1::Event& event : part.events()) {
      std::cout << std::exchange(separator_, ",") << base::ToJson(EventJson(event));
    }
    for (const v1::Output& output : part.output()) {
      (IsStandardOutput(output) ? output_ : errors_) += OutputBytes(output);
    }
    if (!part.witness().empty()) notes_.Add("witness", part.witness());
    if (part.has_error()) notes_.Add("error", FailureJson(part.error()));
    if (part.tests().empty()) return;
    std::vector<base::JsonObject> tests;
    for (const v1::TestResult& test : part.tests()) {
      tests.emplace_back().Add("name", test.name()).Add("skipped", test.skipped());
      if (test.has_failure()) tests.back().Add("error", FailureJson(test.failure()));
    }
    notes_.Add("tests", tests);
  }

  void Finish(const v1::RunResult& result, int exit_code) override {
    std::cout << "],"
              << notes_.Add("lines", base::SplitLines(output_))
                     .Add("errorLines", base::SplitLines(errors_))
                     .Add("exitCode", exit_code)
                     .Add("endReason", NameOf(result.reason()))
                     .Add("message", result.message())
                     .Add("warnings", result.warnings())
                     .Add("elapsedMs", result.elapsed_ms())
                     .Add("profile", profile_)
                     .fields()
              << "}\n";
  }

 private:
  std::string profile_;
  bool begun_ = false;
  std::string_view separator_;
  std::string output_;
  std::string errors_;
  // The fields that only some runs have.
  base::JsonObject notes_;
};

}  // namespace

std::unique_ptr<RunPrinter> MakeOutputPrinter() { return std::make_unique<OutputPrinter>(); }

std::unique_ptr<RunPrinter> MakeTracePrinter() { return std::make_unique<TracePrinter>(); }

std::unique_ptr<RunPrinter> MakeJsonPrinter(std::string profile) {
  return std::make_unique<JsonPrinter>(std::move(profile));
}

}  // namespace tickwise::cli
