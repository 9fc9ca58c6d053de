#include "cli/timeline_data.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "cli/presentation.h"
#include "clients/cpp/describe.h"
#include "clients/cpp/output.h"
#include "google/protobuf/util/json_util.h"

namespace tickwise::cli {
namespace {

using Lines = google::protobuf::RepeatedPtrField<std::string>;

// Of one side's traces as Protobuf; they are about four times as large in the page.
constexpr size_t kMaxTraceBytes = 4 << 20;
constexpr int kExcerptLines = 16;
constexpr size_t kExcerptLineBytes = 200;

bool SameOutcome(const v1::Order& a, const v1::Order& b) {
  return a.exit_code() == b.exit_code() && std::ranges::equal(a.lines(), b.lines());
}

v1::Order OrderOfRun(const v1::RunResponse& run) {
  v1::Order order;
  for (std::string& line : OutputLines(run)) order.add_lines(std::move(line));
  order.set_exit_code(run.result().exit_code());
  return order;
}

// A given witness keeps an entry of its own: its stall and reason need not be the search's.
void PlaceOpeningRun(v1::RunResponse run, const std::string& witness, TimelineSide& side) {
  v1::Order order = OrderOfRun(run);
  order.set_witness(witness);
  auto place = std::ranges::find_if(side.orders, [&](const TracedOrder& each) {
    if (!witness.empty()) return each.order.witness() == witness;
    return EndedByItself(run.result()) && SameOutcome(each.order, order);
  });
  if (place == side.orders.end()) {
    place = side.orders.insert(side.orders.begin(), {.order = std::move(order), .explored = false});
  }
  place->run = std::move(run);
  side.opening = static_cast<int>(place - side.orders.begin());
}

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
    for (const v1::QueuedCallback& each : event.queued()) queued.push_back(CallbackJson(each));
    if (!queued.empty()) json.Add("queued", queued);
    if (!event.cancelled().empty()) json.Add("cancelled", event.cancelled());
    if (event.truncated()) json.Add("truncated", true);
  }
  return base::JsonObject()
      .Add("events", events)
      .Add("endedByItself", EndedByItself(run.result()))
      .Add("exitCode", run.result().exit_code())
      .Add("message", run.result().message())
      .Add("warnings", run.result().warnings());
}

// A few lines of an order, around the first that is not as in `base`.
base::JsonObject ExcerptJson(const Lines& lines, const Lines& base) {
  const int shared = static_cast<int>(std::ranges::mismatch(lines, base).in1 - lines.begin());
  const int around = &lines == &base ? 0 : shared - 2;
  const int from = std::clamp(around, 0, std::max(0, lines.size() - kExcerptLines));
  std::vector<std::string_view> excerpt;
  for (int i = from; i < std::min(lines.size(), from + kExcerptLines); ++i) {
    excerpt.push_back(std::string_view(lines[i]).substr(0, kExcerptLineBytes));
  }
  return base::JsonObject()
      .Add("lines", excerpt)
      .Add("from", from)
      .Add("shared", shared)
      .Add("total", lines.size());
}

// Absence from a list proves nothing unless the list is whole.
bool RulesOut(const TimelineSide& side, const v1::Order& order) {
  return side.search.exhaustive() && std::ranges::none_of(side.orders, [&](const auto& each) {
           return SameOutcome(each.order, order);
         });
}

base::JsonObject SideJson(const TimelineSide& side, std::span<const TimelineSide> all) {
  std::vector<base::JsonObject> orders;
  for (const auto& [order, explored, run] : side.orders) {
    const auto rules_out = [&](const TimelineSide& other) { return RulesOut(other, order); };
    base::JsonObject& json = orders.emplace_back();
    json.Add("explored", explored)
        .Add("stallMs", order.stall_ms())
        .Add("stallIsLeast", order.stall_is_least())
        .Add("reason", order.reason())
        .Add("witness", order.witness())
        .Add("exitCode", order.exit_code())
        .Add("onlyHere", explored && std::ranges::any_of(all, rules_out))
        .Add("excerpt", ExcerptJson(order.lines(), side.orders.front().order.lines()));
    if (run) json.Add("trace", TraceJson(*run));
  }
  const bool is_incomplete = !side.is_history && !side.search.complete();
  return base::JsonObject()
      .Add("profile", side.profile)
      .Add("isHistory", side.is_history)
      .Add("exhaustive", side.search.exhaustive())
      .Add("incomplete", is_incomplete ? DescribeIncomplete(side.search) : "")
      .Add("assumptions", side.search.assumptions())
      .Add("warnings", side.search.warnings())
      .Add("opening", side.opening)
      .Add("orders", orders);
}

// The entry first. Files that no callback points into, such as data, stay out of the page.
std::vector<base::JsonObject> FilesJson(const v1::Script& script,
                                        std::span<const TimelineSide> sides) {
  std::set<std::string> used;
  for (const TimelineSide& side : sides) {
    for (const TracedOrder& order : side.orders) {
      if (!order.run) continue;
      for (const v1::Event& event : order.run->events()) {
        used.insert(event.file());
        for (const v1::QueuedCallback& queued : event.queued()) used.insert(queued.file());
      }
    }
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

absl::StatusOr<TimelineSide> GatherSide(const Client& client, v1::RunRequest opening,
                                        const v1::ExploreRequest& search) {
  opening.set_include_queues(true);
  absl::StatusOr<v1::RunResponse> run = client.Run(opening);
  RETURN_IF_ERROR(run.status());
  if (run->events().empty() || run->result().reason() == v1::END_REASON_INVALID_SOURCE) {
    return absl::InvalidArgumentError(run->result().message());
  }
  ASSIGN_OR_RETURN(v1::ExploreResponse found, client.Explore(search));

  TimelineSide side = {.profile = opening.profile(), .search = found.result()};
  for (v1::Order& order : *found.mutable_orders()) side.orders.push_back({std::move(order)});
  size_t bytes = run->ByteSizeLong();
  PlaceOpeningRun(*std::move(run), opening.witness(), side);

  const absl::Time deadline = absl::Now() + absl::Milliseconds(opening.time_limit_ms());
  v1::RunRequest replay = std::move(opening);
  for (TracedOrder& order : side.orders) {
    if (bytes > kMaxTraceBytes || absl::Now() > deadline) break;
    if (order.run) continue;
    replay.set_witness(order.order.witness());
    run = client.Run(replay);
    RETURN_IF_ERROR(run.status());
    bytes += run->ByteSizeLong();
    if (!run->events().empty()) order.run = *std::move(run);
  }
  return side;
}

absl::StatusOr<TimelineSide> GatherHistory(const Client& client,
                                           const v1::ExportLoopResponse& loop) {
  v1::RunRequest request;
  *request.mutable_program() = loop.program();
  request.set_profile(loop.profile());
  request.set_witness(loop.witness());
  request.set_include_queues(true);
  ASSIGN_OR_RETURN(v1::RunResponse run, client.Run(request));
  TimelineSide side = {.profile = loop.profile(), .is_history = true};
  PlaceOpeningRun(std::move(run), loop.witness(), side);
  return side;
}

absl::StatusOr<base::JsonObject> TimelineJson(const std::string& name,
                                              const files::SubjectMessage& subject,
                                              const v1::SearchLimits& limits,
                                              const std::vector<TimelineSide>& sides) {
  base::JsonObject json;
  json.Add("name", name);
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
  return json.Add("sides", list);
}

}  // namespace tickwise::cli
