#include "cli/conform_flags.h"

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/strings/str_split.h"

namespace tickwise::cli {
namespace {

constexpr uint64_t kMaxGenerated = 100'000;
constexpr uint64_t kMaxJobs = 256;

constexpr const char* kConformNotes = R"(Examples:
  tickwise conform                                the service against the built-in tables
  tickwise conform --server HOST:PORT --profile all
  tickwise conform --runtime 'bun run' --junit report.xml
  tickwise conform --runtime 'deno run -A' --generate 100 --seed 1
  tickwise conform --record app.js > app.yaml     then: tickwise conform app.yaml --runtime node
  tickwise conform --verify --runtime node        does Node print every listed order?
  tickwise conform --merge shard-*.json --html report.html

Exit code: 0 if no case fails or has an error, 1 otherwise, 2 for bad usage or input.)";

}  // namespace

CommandSyntax ConformFlags::Syntax() {
  std::vector<Parameter> parameters = {
      {"TABLE", "Table files or folders of them; by default the built-in tables", &tables},
      {"--profile NAME",
       "The profile to hold the testee to, `standard` or `all`; by default a Node's own, or else "
       "node24",
       &profiles},
      {"--runtime COMMAND", "Test a command that runs a script; repeat it to compare several",
       &runtimes},
      {"--runs N", "Runs of each case on a runtime", &runs},
      {"--erratic", "Stall each run of a real Node at random, to bring out rare orders", &erratic},
      {"--timeout SECONDS", "For one run of a runtime", &timeout_seconds},
      {"--generate N", "Test N random programs, and shrink those that fail", &generate},
      {"--seed S", "For --generate; by default 1", &seed},
      {"--record", "Print a table of what --runtime (by default node) prints for the given scripts",
       &record},
      {"--verify", "Test the tables: the real Node of --runtime must print every listed order",
       &verify},
      {"--merge", "Run nothing, and join the --json reports that are given in place of tables",
       &merge},
  };
  const auto add_group = [&](const char* group, std::initializer_list<Parameter> flags) {
    for (const Parameter& flag : flags) parameters.emplace_back(flag).group = group;
  };
  add_group("SELECTION",
            {{"--filter PATTERN",
              "Only cases whose name holds this text, or matches it with * or ?", &filters},
             {"--exclude PATTERN", "Leave out the cases that match so", &exclusions},
             {"--shard I/N", "Only part I of N, counting from 1", &shard},
             {"--list", "Print the names of the cases, and run nothing", &list},
             {"-j,--jobs N", "Cases that run at one time; by default one for each core", &jobs}});
  add_group(
      "VERDICT",
      {{"--require-all", "Fail a case that needs a name which the runtime lacks", &require_all},
       {"--known-failing FILE", "Cases that are expected to go wrong, a name or pattern a line",
        &known_failing},
       {"--write-known-failing FILE", "Write that list, brought up to date with this run",
        &write_known_failing},
       {"--baseline REPORT", "Show only what changed since this --json report", &baseline}});
  add_group("REPORTS",
            {{"--json", "Print one JSON object", &json},
             {"-v,--verbose", "Also print the cases that pass or are skipped", &verbose},
             {"--junit FILE", "Write JUnit XML; - is standard output", &junit},
             {"--tap FILE", "Write TAP", &tap},
             {"--markdown FILE", "Write a matrix of topics by testees", &markdown},
             {"--html FILE", "Write one page with the matrix and every failure", &html}});
  connection.AddParameters(parameters);
  return {.name = "conform",
          .summary = "Check a server or a runtime against orders that real Node printed",
          .parameters = parameters,
          .notes = kConformNotes};
}

absl::Status ConformFlags::Complete() {
  const int standard_outputs = int{json} + int{junit == "-"} + int{tap == "-"} +
                               int{markdown == "-"} + int{html == "-"} +
                               int{write_known_failing == "-"};
  const bool reports = json || !junit.empty() || !tap.empty() || !markdown.empty() ||
                       !html.empty() || !known_failing.empty() || !write_known_failing.empty() ||
                       !baseline.empty() || require_all;
  const bool selects = list || shard || !filters.empty() || !exclusions.empty();
  const std::initializer_list<std::pair<bool, std::string_view>> mistakes = {
      {runs < 1, "--runs must be at least 1"},
      {!(timeout_seconds > 0), "--timeout must be above 0"},
      {jobs && (*jobs < 1 || *jobs > kMaxJobs), "--jobs must be from 1 to 256"},
      {generate && (*generate < 1 || *generate > kMaxGenerated),
       "--generate must be from 1 to 100000"},
      {int{generate.has_value()} + int{record} + int{verify} + int{merge} > 1,
       "--generate, --record, --verify and --merge exclude each other"},
      {merge && tables.empty(), "--merge needs the reports that --json printed"},
      {merge && (selects || !runtimes.empty() || !profiles.empty() || connection.has_server_flag()),
       "--merge runs nothing, and takes no flag that selects cases or testees"},
      {generate && std::ranges::count(profiles, "standard") > 0,
       "--generate needs a Node's profile; `standard` has only the tables' cases"},
      {generate && !tables.empty(), "--generate takes no table"},
      {seed && !generate, "--seed needs --generate"},
      {record && (reports || selects),
       "--record prints a table, and takes no flag that selects or reports cases"},
      {erratic && runtimes.empty() && !record && !verify, "--erratic needs --runtime"},
      {standard_outputs > 1, "only one report can go to standard output"},
  };
  for (const auto& [made, message] : mistakes) {
    if (made) return absl::InvalidArgumentError(message);
  }

  if (runtimes.empty() && (record || verify)) runtimes = {"node"};
  if (!jobs) jobs = std::clamp<uint64_t>(std::thread::hardware_concurrency(), 1, kMaxJobs);
  if (const char* file = std::getenv("XML_OUTPUT_FILE"); file != nullptr && junit.empty()) {
    junit = file;
  }
  if (const char* only = std::getenv("TESTBRIDGE_TEST_ONLY"); only != nullptr && filters.empty()) {
    filters = absl::StrSplit(only, ',', absl::SkipEmpty());
  }
  return absl::OkStatus();
}

}  // namespace tickwise::cli
