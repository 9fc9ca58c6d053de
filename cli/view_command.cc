#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/presentation.h"
#include "cli/subject_command.h"
#include "cli/timeline_data.h"
#include "cli/timeline_runs.h"

namespace tickwise::cli {
namespace {

class ViewCommand final : public SubjectCommand {
 public:
  CommandSyntax Syntax() override {
    CommandSyntax syntax = {
        .name = "view",
        .summary = "Draw a script's orders as a page to step through",
        .parameters = WithSearchParameters({
            {.usage = "-o,--output FILE",
             .help = "The HTML file to write",
             .target = &output_,
             .required = true},
            ProfileParameter(),
            {"--profiles A,B", "Show two profiles side by side", &profiles_},
            {"--witness W", "Open on the schedule of an order from explore or check", &witness_},
            {"--loop ID", "In place of FILE: draw what this loop on --server has run", &loop_id_},
        }),
        .notes = R"(The page is one file and needs no network. It holds the script's source.

Examples:
  tickwise view examples/race.js -o race.html
  tickwise view app.js --profiles browser,node24 -o app.html
  tickwise view --server 127.0.0.1:50051 --loop ID -o loop.html

Exits with 0 if the page was written. The page says whether its list of orders is complete.)",
    };
    std::ranges::find(syntax.parameters, "FILE", &Parameter::usage)->required = false;
    return syntax;
  }

  absl::StatusOr<int> Run() override {
    if (loop_id_) return DrawLoop();
    if (path().empty()) return absl::InvalidArgumentError("FILE is required, or --loop ID");
    return SubjectCommand::Run();
  }

 private:
  absl::StatusOr<int> DrawLoop() const {
    if (!path().empty() || has_profile() || profiles_ || witness_) {
      return absl::InvalidArgumentError(
          "--loop goes with none of FILE, --profile, --profiles and --witness");
    }
    if (connection_flags().address().empty()) {
      return absl::InvalidArgumentError("--loop needs --server, the address of the loop's server");
    }
    ASSIGN_OR_RETURN(const Connection connection, connection_flags().Connect());
    ASSIGN_OR_RETURN(const v1::ExportLoopResponse loop, connection.client.ExportLoop(*loop_id_));
    std::vector<TimelineSide> sides(1);
    ASSIGN_OR_RETURN(sides[0], GatherHistory(connection.client, loop));
    const files::SubjectMessage program = loop.program();
    // The page may be passed on, and an id is all that guards a loop on some servers.
    const Timeline timeline = {.name = "hosted loop", .subject = program, .sides = sides};
    RETURN_IF_ERROR(timeline.WritePage(output_));

    const base::JsonObject summary = base::JsonObject()
                                         .Add("output", output_)
                                         .Add("profile", loop.profile())
                                         .Add("witness", loop.witness());
    const std::string text = absl::StrCat("Wrote ", base::Printable(output_),
                                          ": the loop's history on ", loop.profile(), ".");
    std::cout << (json() ? base::ToJson(summary) : text) << "\n";
    return kExitSuccess;
  }

  absl::StatusOr<int> RunOn(const files::SubjectMessage& subject, const Client& client) override {
    RETURN_IF_ERROR(RefuseToOverwriteInput(output_, subject));
    ASSIGN_OR_RETURN(const std::vector<std::string> names, ProfileNames());

    std::vector<TimelineSide> sides;
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(TimelineSide side, Gather(subject, client, name));
      sides.push_back(std::move(side));
    }
    const Timeline timeline{base::DisplayName(path()), subject, InputWords(), search_limits(),
                            sides};
    RETURN_IF_ERROR(timeline.WritePage(output_));
    Report(sides);
    return kExitSuccess;
  }

  absl::StatusOr<std::vector<std::string>> ProfileNames() const {
    if (!profiles_) return std::vector{profile()};
    if (has_profile() || witness_) {
      return absl::InvalidArgumentError("--profiles goes with neither --profile nor --witness");
    }
    return SplitProfilePair(*profiles_);
  }

  absl::StatusOr<TimelineSide> Gather(const files::SubjectMessage& subject, const Client& client,
                                      const std::string& name) const {
    v1::RunRequest usual = PageRunRequest(subject, name, max_callbacks(), time_limit_ms());
    v1::ExploreRequest search;
    files::SetSubject(subject, search);
    search.set_profile(name);
    *search.mutable_limits() = search_limits();
    search.mutable_limits()->set_max_callbacks(usual.max_callbacks());
    return GatherOrders(client, std::move(usual), search, witness_);
  }

  void Report(const std::vector<TimelineSide>& sides) const {
    std::string text = absl::StrCat("Wrote ", base::Printable(output_));
    std::vector<base::JsonObject> profiles;
    for (const TimelineSide& side : sides) {
      const auto traces = std::ranges::count_if(
          side.orders, [](const TracedOrder& order) { return order.run.has_value(); });
      const bool is_search = side.kind == TimelineSide::Kind::kSearch;
      absl::StrAppend(&text, profiles.empty() ? ": " : ", ",
                      is_search ? base::Count(side.search.orders(), "order") : "the witness's run",
                      " on ", side.profile);
      profiles.push_back(base::JsonObject()
                             .Add("name", side.profile)
                             .Add("complete", side.search.complete())
                             .Add("orderCount", side.search.orders())
                             .Add("traceCount", traces));
      PrintWarnings(side.search.warnings());
      if (is_search && !side.search.complete()) {
        PrintWarnings(std::vector{
            absl::StrCat("the search on ", side.profile, " is ", DescribeIncomplete(side.search))});
      }
    }
    const base::JsonObject summary =
        base::JsonObject().Add("output", output_).Add("profiles", profiles);
    std::cout << (json() ? base::ToJson(summary) : text + ".") << "\n";
  }

  std::string output_;
  std::optional<std::string> profiles_;
  std::optional<std::string> witness_;
  std::optional<std::string> loop_id_;
};

}  // namespace

std::unique_ptr<Command> MakeViewCommand() { return std::make_unique<ViewCommand>(); }

}  // namespace tickwise::cli
