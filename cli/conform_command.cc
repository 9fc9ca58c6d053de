#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/conform_flags.h"
#include "cli/conform_output.h"
#include "cli/connection.h"
#include "cli/interruption.h"
#include "cli/presentation.h"
#include "conformance/reports/json_reader.h"
#include "conformance/runner/generated.h"
#include "conformance/runner/lineup.h"
#include "conformance/runner/merge.h"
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

// Otherwise a case that spins would hold its call up until the service's time limit.
std::jthread CancelCallsOnInterruption(std::vector<Client> clients) {
  CatchInterruptions(SecondSignal::kEndsProcess);
  return std::jthread([clients = std::move(clients)](const std::stop_token& done) {
    while (!done.stop_requested() && !Interrupted()) absl::SleepFor(absl::Milliseconds(20));
    if (!Interrupted()) return;
    for (const Client& client : clients) client.CancelCalls();
  });
}

class ConformCommand final : public Command {
 public:
  CommandSyntax Syntax() override { return flags_.Syntax(); }

  absl::StatusOr<int> Run() override {
    RETURN_IF_ERROR(flags_.Complete());
    if (flags_.merge) return Merge();
    RETURN_IF_ERROR(Connect());
    if (flags_.record) return Record();
    absl::StatusOr<std::vector<conformance::Case>> cases =
        flags_.generate
            ? conformance::GenerateCases(*flags_.generate, flags_.seed.value_or(1), profiles_)
            : conformance::LoadTables(flags_.tables, {.profiles = profiles_});
    RETURN_IF_ERROR(cases.status());
    std::set<std::string> names;
    for (const conformance::Case& entry : *cases) names.insert(entry.name());
    ASSIGN_OR_RETURN(const ConformOutput output, ConformOutput::Create(flags_, names));
    cases = conformance::FilterCases(*std::move(cases), flags_.filters, flags_.exclusions);
    RETURN_IF_ERROR(cases.status());
    ASSIGN_OR_RETURN(const conformance::Shard shard, flags_.shard
                                                         ? conformance::ParseShard(*flags_.shard)
                                                         : conformance::ShardFromEnvironment());
    if (flags_.list) return List(conformance::TakeShard(*std::move(cases), shard));

    ASSIGN_OR_RETURN(const Testees testees, MakeTestees(*cases));
    RETURN_IF_ERROR(output.CheckThePaths());
    return output.Publish(Test(*std::move(cases), testees, shard));
  }

 private:
  using Testees = std::vector<std::unique_ptr<conformance::Testee>>;

  conformance::Report Test(std::vector<conformance::Case> cases, const Testees& testees,
                           conformance::Shard shard) const {
    const std::string selection = conformance::DigestOfNames(cases);
    const std::jthread canceller = CancelCallsOnInterruption({own_->client, *service_});
    conformance::Report report =
        conformance::RunCases(conformance::TakeShard(std::move(cases), shard), testees, Options());
    EraseProgressBar();
    for (const auto& testee : testees) {
      report.parts.push_back(
          {testee->name(), testee->profile(), selection, shard.index + 1, shard.count});
    }
    if (flags_.runtimes.empty() && !flags_.connection.address().empty()) {
      if (auto why = conformance::WhyServerRunsNothing(*service_)) report.problems.push_back(*why);
    }
    return report;
  }

  absl::StatusOr<int> Merge() const {
    std::vector<conformance::ReportFile> files;
    std::set<std::string> names;
    for (const std::string& path : flags_.tables) {
      ASSIGN_OR_RETURN(conformance::Report report, conformance::ReadJsonReport(path));
      for (const conformance::CaseResult& result : report.results) names.insert(result.name);
      files.push_back({base::DisplayName(path), std::move(report)});
    }
    ASSIGN_OR_RETURN(conformance::Report merged, conformance::Merge(std::move(files)));
    ASSIGN_OR_RETURN(const ConformOutput output, ConformOutput::Create(flags_, names));
    return output.Publish(std::move(merged));
  }

  absl::Status Connect() {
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

  conformance::RunnerOptions Options() const {
    conformance::RunnerOptions options{.jobs = static_cast<int>(flags_.jobs.value_or(1)),
                                       .interrupted = Interrupted};
    if (isatty(STDERR_FILENO) != 0) options.on_progress = DrawProgressBar;
    return options;
  }

  absl::StatusOr<std::vector<conformance::Contender>> Contenders(
      const std::vector<conformance::Case>& cases) const {
    const conformance::Runtime settings{.runs = flags_.runs,
                                        .erratic = flags_.erratic,
                                        .timeout = absl::Seconds(flags_.timeout_seconds),
                                        .interrupted = Interrupted};
    ASSIGN_OR_RETURN(
        std::vector<conformance::Contender> contenders,
        conformance::LineUp(flags_.runtimes, settings, flags_.profiles, cases, *service_));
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

  absl::StatusOr<Testees> RuntimeTestees(const std::vector<conformance::Case>& cases) const {
    ASSIGN_OR_RETURN(const std::vector<conformance::Contender> contenders, Contenders(cases));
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
                     flags_.runtimes.empty() ? ServiceTestees() : RuntimeTestees(cases));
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
    ASSIGN_OR_RETURN(const std::vector<conformance::Contender> contenders, Contenders(cases));
    const std::jthread canceller = CancelCallsOnInterruption({*service_});
    const absl::StatusOr<std::vector<std::string>> notes =
        conformance::RecordCases(cases, contenders, Options());
    EraseProgressBar();
    RETURN_IF_ERROR(notes.status());
    for (const std::string& note : *notes)
      std::cerr << "tickwise: " << base::Printable(note) << "\n";
    std::cout << conformance::FormatTable(cases, profiles_);
    return kExitSuccess;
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
