#include "cli/run_printer.h"

#include <filesystem>
#include <iostream>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/presentation.h"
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
    for (const v1::Event& event : part.events()) {
      if (event.sequence() == 1) PrintRow("Time (ms)", "Iteration", "Phase", "Callback", "Output");
      PrintRow(absl::StrFormat("%.3f", event.time_ms()), absl::StrCat(event.iteration()),
               NameOf(event.phase()), DescribeCallback(event),
               event.lines().empty() ? "" : event.lines(0));
      for (int i = 1; i < event.lines_size(); ++i) PrintRow("", "", "", "", event.lines(i));
      if (event.truncated()) PrintRow("", "", "", "(more output is left out)", "");
    }
    for (const v1::Output& output : part.output()) {
      if (!IsStandardOutput(output)) std::cerr << OutputBytes(output);
    }
    PrintNotes(part);
  }

 private:
  static std::string DescribeCallback(const v1::Event& event) {
    std::string text = NameOf(event.kind());
    // A line says more than "(anonymous)", and both do not fit the column.
    const bool is_named = !event.label().empty() && event.label() != text &&
                          (event.label() != "(anonymous)" || event.line() == 0);
    if (is_named) absl::StrAppend(&text, " ", event.label());
    if (event.line() != 0) {
      const std::string file = std::filesystem::path(event.file()).filename();
      absl::StrAppend(&text, " (", file, ":", event.line(), ")");
    }
    return text;
  }

  // The widths are fixed because later rows are not known yet.
  static void PrintRow(std::string_view time, std::string_view iteration, std::string_view phase,
                       std::string_view callback, std::string_view output) {
    const std::string row =
        absl::StrFormat("%11s  %9s  %-11s  %s  %s", time, iteration, phase,
                        base::PadRight(base::Printable(callback), 34), base::Printable(output));
    std::cout << absl::StripTrailingAsciiWhitespace(row) << "\n";
  }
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
