#include "cli/timeline_data.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <variant>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/file.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "cli/presentation.h"
#include "cli/view/excerpts.h"
#include "cli/view/timeline_page.h"
#include "clients/cpp/describe.h"
#include "google/protobuf/util/json_util.h"

namespace tickwise::cli {
namespace {

using Lines = google::protobuf::RepeatedPtrField<std::string>;

// One stream's output, handed out event by event. An event's lines alone do not say whether the
// last of them was finished.
class PrintedText {
 public:
  PrintedText(const v1::RunResponse& run, v1::OutputStream stream) {
    for (const v1::Output& output : run.output()) {
      if (output.stream() == stream) text_ += output.text();
    }
  }

  std::string Take(const Lines& lines) {
    std::string piece = absl::StrJoin(lines, "\n");
    std::string_view rest = std::string_view(text_).substr(taken_);
    if (!absl::ConsumePrefix(&rest, piece) || absl::ConsumePrefix(&rest, "\n")) piece += '\n';
    taken_ = text_.size() - rest.size();
    return piece;
  }

 private:
  std::string text_;
  size_t taken_ = 0;
};

// For an Event or a QueuedCallback. Fields at their default are left out, to keep pages small.
template <typename Message>
base::JsonObject CallbackJson(const Message& callback) {
  base::JsonObject json;
  json.Add("kind", NameOf(callback.kind()));
  if (!callback.label().empty()) json.Add("label", callback.label());
  if (callback.ticket() != 0) json.Add("ticket", callback.ticket());
  if (callback.line() != 0) json.Add("file", callback.file()).Add("line", callback.line());
  return json;
}

// The event whose throw ended the process; 0 if none did. An exit listener may throw after it.
uint64_t FatalStep(const v1::RunResponse& run) {
  uint64_t step = 0;
  for (const v1::Event& event : run.events()) {
    if (event.has_thrown() && (step == 0 || event.kind() != v1::CALLBACK_KIND_EXIT)) {
      step = event.sequence();
    }
  }
  return run.result().reason() == v1::END_REASON_FATAL_ERROR ? step : 0;
}

std::vector<base::JsonObject> FailuresJson(const v1::RunResponse& run) {
  std::vector<base::JsonObject> failures;
  const uint64_t fatal_step = FatalStep(run);
  for (const v1::Event& event : run.events()) {
    if (!event.has_thrown()) continue;
    v1::Failure failure;
    failure.set_message(event.thrown());
    if (event.sequence() == fatal_step && run.has_error()) failure = run.error();
    failures.push_back(FailureJson(failure)
                           .Add("step", event.sequence())
                           .Add("isFatal", event.sequence() == fatal_step));
  }
  for (const v1::TestResult& test : run.tests()) {
    if (!test.has_failure()) continue;
    failures.push_back(
        FailureJson(test.failure()).Add("step", test.sequence()).Add("test", test.name()));
  }
  return failures;
}

base::JsonObject TraceJson(const v1::RunResponse& run) {
  PrintedText output(run, v1::OUTPUT_STREAM_STDOUT);
  PrintedText errors(run, v1::OUTPUT_STREAM_STDERR);
  std::vector<base::JsonObject> events;
  for (const v1::Event& event : run.events()) {
    base::JsonObject& json = events.emplace_back(CallbackJson(event));
    json.Add("timeMs", event.time_ms())
        .Add("iteration", event.iteration())
        .Add("phase", NameOf(event.phase()))
        .Add("scheduledBy", event.scheduled_by());
    if (!event.lines().empty()) json.Add("stdout", output.Take(event.lines()));
    if (!event.error_lines().empty()) json.Add("stderr", errors.Take(event.error_lines()));
    std::vector<base::JsonObject> queued;
    for (const v1::QueuedCallback& each : event.queued()) {
      queued.push_back(CallbackJson(each));
      if (each.has_delay_ms()) queued.back().Add("delayMs", each.delay_ms());
    }
    if (!queued.empty()) json.Add("queued", queued);
    if (!event.cancelled().empty()) json.Add("cancelled", event.cancelled());
    if (event.truncated()) json.Add("truncated", true);
  }
  return base::JsonObject()
      .Add("events", events)
      .Add("failures", FailuresJson(run))
      .Add("endedByItself", EndedByItself(run.result()))
      .Add("exitCode", run.result().exit_code())
      .Add("message", run.result().message())
      .Add("warnings", run.result().warnings());
}

std::vector<base::JsonObject> ConditionsJson(const v1::Order& order) {
  std::vector<base::JsonObject> conditions;
  for (const v1::Condition& condition : order.conditions()) {
    std::vector<base::JsonObject> lines;
    for (const v1::SourceLine& each : condition.lines()) {
      lines.emplace_back().Add("file", each.file()).Add("line", each.line());
    }
    conditions.emplace_back()
        .Add("text", condition.text())
        .Add("stallMs", condition.stall_ms())
        .Add("step", condition.sequence())
        .Add("isInCallback", condition.is_in_callback())
        .Add("lines", lines);
  }
  return conditions;
}

// Absence from a list proves nothing unless the list is whole.
bool RulesOut(const TimelineSide& side, const v1::Order& order) {
  return side.search.exhaustive() && std::ranges::none_of(side.orders, [&](const auto& each) {
           return HaveSameOutcome(each.order, order);
         });
}

base::JsonObject SideJson(const TimelineSide& side, std::span<const TimelineSide> all) {
  std::vector<PrintedLines> outputs;
  outputs.reserve(side.orders.size());
  for (const TracedOrder& each : side.orders) {
    outputs.emplace_back(each.order.lines().begin(), each.order.lines().end());
  }
  const auto excerpts = MakeExcerpts(outputs, side.usual);

  std::vector<base::JsonObject> orders;
  for (const auto& [order, explored, test, run] : side.orders) {
    const auto rules_out = [&](const TimelineSide& other) { return RulesOut(other, order); };
    base::JsonObject& json = orders.emplace_back();
    json.Add("explored", explored)
        .Add("test", test)
        .Add("stallMs", order.stall_ms())
        .Add("stallIsLeast", order.stall_is_least())
        .Add("reason", order.reason())
        .Add("conditions", ConditionsJson(order))
        .Add("witness", order.witness())
        .Add("exitCode", order.exit_code())
        .Add("onlyHere", explored && std::ranges::any_of(all, rules_out))
        .Add("excerpt", excerpts[orders.size() - 1]);
    if (run) json.Add("trace", TraceJson(*run));
  }
  // As TimelineSide::Kind numbers them.
  constexpr std::array<std::string_view, 3> kKinds = {"search", "failures", "history"};
  const bool is_incomplete = side.kind == TimelineSide::Kind::kSearch && !side.search.complete();
  return base::JsonObject()
      .Add("kind", kKinds.at(static_cast<size_t>(side.kind)))
      .Add("profile", side.profile)
      .Add("exhaustive", side.search.exhaustive())
      .Add("incomplete", is_incomplete ? DescribeIncomplete(side.search) : "")
      .Add("assumptions", side.search.assumptions())
      .Add("warnings", side.search.warnings())
      .Add("usual", side.usual)
      .Add("opening", side.opening)
      .Add("orders", orders);
}

void AddNamedFiles(const TracedOrder& traced, std::set<std::string>& files) {
  if (!traced.run) return;
  for (const v1::Event& event : traced.run->events()) {
    files.insert(event.file());
    for (const v1::QueuedCallback& queued : event.queued()) files.insert(queued.file());
  }
  for (const v1::Condition& condition : traced.order.conditions()) {
    for (const v1::SourceLine& line : condition.lines()) files.insert(line.file());
  }
  files.insert(traced.run->error().file());
  for (const v1::TestResult& test : traced.run->tests()) files.insert(test.failure().file());
}

// The entry first. Files that nothing points into, such as data, stay out of the page.
std::vector<base::JsonObject> FilesJson(const v1::Script& script,
                                        std::span<const TimelineSide> sides) {
  std::set<std::string> used;
  for (const TimelineSide& side : sides) {
    for (const TracedOrder& order : side.orders) AddNamedFiles(order, used);
  }
  used.erase(script.entry());
  std::vector<base::JsonObject> files;
  const auto add = [&](const std::string& path) {
    const auto file = script.files().find(path);
    if (file == script.files().end()) return;
    files.push_back(base::JsonObject().Add("path", path).Add("text", file->second));
  };
  add(script.entry());
  std::ranges::for_each(used, add);
  return files;
}

}  // namespace

absl::Status Timeline::WritePage(const std::string& path) const {
  base::JsonObject json;
  json.Add("name", name).Add("inputWords", input_words);
  if (const auto* script = std::get_if<v1::Script>(&subject)) {
    json.Add("files", FilesJson(*script, sides));
  } else {
    std::string program;
    RETURN_IF_ERROR(google::protobuf::util::MessageToJsonString(
        std::get<v1::Program>(subject), &program, {.preserve_proto_field_names = true}));
    json.Add("program", program);
  }
  if (limits.has_max_stall_ms()) json.Add("maxStallMs", limits.max_stall_ms());
  std::vector<base::JsonObject> list(sides.size());
  std::ranges::transform(sides, list.begin(),
                         [&](const TimelineSide& side) { return SideJson(side, sides); });
  return base::WriteFile(path, TimelinePage(json.Add("sides", list)));
}

}  // namespace tickwise::cli
