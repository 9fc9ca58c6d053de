#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/conform_flags.h"
#include "cli/connection.h"
#include "cli/interruption.h"
#include "cli/presentation.h"
#include "conformance/reports/reports.h"
#include "conformance/runner/generated.h"
#include "conformance/runner/known_failing.h"
#include "conformance/runner/lineup.h"
#include "conformance/runner/recorder.h"
#include "conformance/runner/runner.h"
#include "conformance/runner/selection.h"
#include "conformance/table/table_reader.h"
#include "conformance/table/table_writer.h"
#include "conformance/testees/evidence.h"
#include "conformance/testees/runtime_testee.h"
#include "conformance/testees/service_testee.h"
#include "engine/node/profile.h"

namespace tickwise::cli {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

void DrawProgressBar(size_t done, size_t total) {
  constexpr size_t kWidth = 30;
  const size_t filled = kWidth * done / total;
  std::cerr << absl::StrCat(kEraseLine, "[", std::string(filled, '#'),
                            std::string(kWidth - filled, ' '), "] ", done, "/", total);
}

void EraseProgressBar() {
  if (isatty(STDERR_FILENO) != 0) std::cerr << kEraseLine;
}

class ConformCommand final : public Command {
 public:
  CommandSyntax Syntax() override { return flags_.Syntax(); }

  absl::StatusOr<int> Run() override {
    RETURN_IF_ERROR(Prepare());
    if (flags_.record) return Record();
    absl::StatusOr<std::vector<conformance::Case>> cases =
        flags_.generate
            ? conformance::GenerateCases(*flags_.generate, flags_.seed.value_or(1), profiles_)
            : conformance::LoadTables(flags_.tables, {.profiles = profiles_});
    RETURN_IF_ERROR(cases.status());
    ASSIGN_OR_RETURN(const conformance::KnownFailing known_failing, ReadKnownFailing(*cases));
    cases = conformance::FilterCases(*std::move(cases), flags_.filters);
    RETURN_IF_ERROR(cases.status());
    ASSIGN_OR_RETURN(const conformance::Shard shard, flags_.shard
                                                         ? conformance::ParseShard(*flags_.shard)
                                                         : conformance::ShardFromEnvironment());
    if (flags_.list) return List(conformance::TakeShard(*std::move(cases), shard));

    ASSIGN_OR_RETURN(const Testees testees, MakeTestees(*cases));
    // A path that cannot be written should show now, not after the run.
    for (const std::string& path : {flags_.junit, flags_.tap, flags_.markdown}) {
      if (path.empty() || path == "-") continue;
      RETURN_IF_ERROR(base::WriteFile(path, ""));
    }
    CatchInterruptions(SecondSignal::kEndsProcess);
    conformance::Report report =
        conformance::RunCases(conformance::TakeShard(*std::move(cases), shard), testees, Options());
    EraseProgressBar();
    known_failing.Apply(report);
    // One shard of several may well hold only skipped cases.
    if (shard.count == 1 && report.problems.empty() &&
        std::ranges::all_of(report.results, [](const conformance::CaseResult& result) {
          return result.finding.status == conformance::CaseStatus::kSkip;
        })) {
      report.problems.push_back("every case was skipped, the first because: " +
                                report.results.front().finding.message);
    }
    return Publish(report);
  }

 private:
  using Testees = std::vector<std::unique_ptr<conformance::Testee>>;

  absl::Status Prepare() {
    RETURN_IF_ERROR(flags_.Complete());
    ASSIGN_OR_RETURN(Connection own, ConnectionFlags().Connect());
    own_.emplace(std::move(own));
    service_.emplace(own_->client);
    if (!flags_.connection.address().empty()) {
      ASSIGN_OR_RETURN(const Connection remote, flags_.connection.Connect());
      service_.emplace(remote.client);
    }
    const absl::StatusOr<conformance::Profiles> profiles = conformance::Profiles::Of(own_->client);
    if (profiles.ok()) profiles_ = profiles->names;
    return profiles.status();
  }

  absl::StatusOr<conformance::KnownFailing> ReadKnownFailing(
      const std::vector<conformance::Case>& cases) const {
    if (flags_.known_failing.empty()) return conformance::KnownFailing();
    ASSIGN_OR_RETURN(const std::string text, base::ReadTextFile(flags_.known_failing));
    return conformance::KnownFailing::Parse(text, base::DisplayName(flags_.known_failing), cases);
  }

  conformance::RunnerOptions Options() const {
    conformance::RunnerOptions options{.jobs = static_cast<int>(flags_.jobs.value_or(1)),
                                       .interrupted = Interrupted};
    if (isatty(STDERR_FILENO) != 0) options.on_progress = DrawProgressBar;
    return options;
  }

  absl::StatusOr<std::vector<conformance::Contender>> Contenders() const {
    const conformance::Runtime settings{.runs = flags_.runs,
                                        .erratic = flags_.erratic,
                                        .timeout = absl::Seconds(flags_.timeout_seconds),
                                        .interrupted = Interrupted};
    ASSIGN_OR_RETURN(std::vector<conformance::Contender> contenders,
                     conformance::LineUp(flags_.runtimes, settings, flags_.profiles, *service_));
    std::set<std::string> warnings;
    for (const conformance::Contender& contender : contenders) {
      std::ranges::move(runtimes::WarningsAbout(contender.runtime.info),
                        std::inserter(warnings, warnings.end()));
    }
    PrintWarnings(warnings);
    return contenders;
  }

  absl::StatusOr<Testees> ServiceTestees() const {
    ASSIGN_OR_RETURN(const conformance::Profiles offered, conformance::Profiles::Of(*service_));
    ASSIGN_OR_RETURN(const std::vector<std::string> chosen, offered.Choose(flags_.profiles));
    const std::string& address = flags_.connection.address();
    using enum conformance::ServiceTestee::Unanswered;
    const bool all_ours = address.empty() && flags_.tables.empty() && !flags_.generate;
    Testees testees;
    for (const std::string& profile : chosen) {
      testees.push_back(std::make_unique<conformance::ServiceTestee>(
          address.empty() ? "tickwise" : address, conformance::Model(*service_, profile),
          conformance::Model(own_->client, profile), all_ours ? kFails : kSkips));
    }
    return testees;
  }

  absl::StatusOr<Testees> RuntimeTestees() const {
    ASSIGN_OR_RETURN(const std::vector<conformance::Contender> contenders, Contenders());
    Testees testees;
    for (const auto& [runtime, model] : contenders) {
      if (!flags_.verify) {
        testees.push_back(std::make_unique<conformance::RuntimeTestee>(runtime, model));
      } else if (runtime.info.IsNode()) {
        testees.push_back(std::make_unique<conformance::TableVerifier>(runtime, model));
      } else {
        return absl::InvalidArgumentError("--verify: `" + runtime.command + "` is not Node");
      }
    }
    return testees;
  }

  absl::StatusOr<Testees> MakeTestees(const std::vector<conformance::Case>& cases) const {
    ASSIGN_OR_RETURN(Testees testees,
                     flags_.runtimes.empty() ? ServiceTestees() : RuntimeTestees());
    bool any_applies = false;
    for (std::unique_ptr<conformance::Testee>& testee : testees) {
      const std::string profile = testee->profile();
      any_applies |= std::ranges::any_of(cases, [&](const conformance::Case& entry) {
        return entry.expectations.contains(std::string(engine::ListedProfileOf(profile)));
      });
      if (flags_.generate) {
        testee = std::make_unique<conformance::ShrinkingTestee>(
            std::move(testee), conformance::Model(own_->client, profile));
      }
    }
    if (any_applies) return testees;
    return absl::InvalidArgumentError(absl::StrCat("no case has orders for ",
                                                   testees.front()->profile(),
                                                   "; choose another profile with --profile"));
  }

  int List(const std::vector<conformance::Case>& cases) const {
    std::vector<base::JsonObject> objects;
    for (const conformance::Case& entry : cases) {
      if (flags_.json) {
        objects.push_back(base::JsonObject()
                              .Add("name", entry.name())
                              .Add("topic", entry.topic)
                              .Add("rule", entry.rule)
                              .Add("location", entry.location));
      } else {
        std::cout << base::Printable(entry.name()) << "\n";
      }
    }
    if (flags_.json) std::cout << base::ToJson(base::JsonObject().Add("cases", objects)) << "\n";
    return kExitSuccess;
  }

  absl::StatusOr<int> Record() const {
    ASSIGN_OR_RETURN(std::vector<conformance::Case> cases,
                     conformance::LoadCasesToRecord(flags_.tables, profiles_));
    ASSIGN_OR_RETURN(const std::vector<conformance::Contender> contenders, Contenders());
    CatchInterruptions(SecondSignal::kEndsProcess);
    const absl::StatusOr<std::vector<std::string>> notes =
        conformance::RecordCases(cases, contenders, Options());
    EraseProgressBar();
    RETURN_IF_ERROR(notes.status());
    for (const std::string& note : *notes)
      std::cerr << "tickwise: " << base::Printable(note) << "\n";
    std::cout << conformance::FormatTable(cases, profiles_);
    return kExitSuccess;
  }

  absl::StatusOr<int> Publish(const conformance::Report& report) const {
    bool printed = false;
    absl::Status status;
    const auto publish = [&](const std::string& path,
                             std::string (*format)(const conformance::Report&)) {
      if (path == "-") {
        std::cout << format(report);
        printed = true;
      } else if (!path.empty()) {
        status.Update(base::WriteFile(path, format(report)));
      }
    };
    publish(flags_.junit, conformance::FormatJunit);
    publish(flags_.tap, conformance::FormatTap);
    publish(flags_.markdown, conformance::FormatMarkdown);
    publish(flags_.json ? "-" : "", conformance::FormatJson);
    if (!printed) std::cout << conformance::FormatText(report, flags_.verbose);
    RETURN_IF_ERROR(status);
    return report.Passed() ? kExitSuccess : kExitNegative;
  }

  ConformFlags flags_;
  // The service in this process, which judges a server under test.
  std::optional<Connection> own_;
  // That one, or --server.
  std::optional<Client> service_;
  std::vector<std::string> profiles_;
};

}  // namespace

std::unique_ptr<Command> MakeConformCommand() { return std::make_unique<ConformCommand>(); }

}  // namespace tickwise::cli
