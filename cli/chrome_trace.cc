#include "cli/chrome_trace.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/presentation.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

constexpr int kChromeTraceVersion = 1;
// An event says when a callback began, but not where its work ended and a wait began.
constexpr int64_t kSliceMicros = 1;

}  // namespace

ChromeTrace::ChromeTrace(std::string path, std::string profile)
    : path_(std::move(path)), profile_(std::move(profile)) {}

void ChromeTrace::Add(const v1::RunResponse& part) {
  for (const v1::Event& event : part.events()) AddEvent(event);
}

void ChromeTrace::AddEvent(const v1::Event& event) {
  if (slices_.empty()) Begin();
  if (tracks_.insert(event.phase()).second) NameTrack(event.phase());

  Slice slice = {std::llround(event.time_ms() * 1000), event.phase()};
  // Slices that overlap would be drawn as nested calls.
  if (!slices_.empty()) {
    slice.start_us = std::max(slice.start_us, slices_.back().start_us + kSliceMicros);
  }
  const std::string kind = NameOf(event.kind());
  Write("X", event.label().empty() ? kind : event.label(), slice,
        base::JsonObject().Add("dur", kSliceMicros).Add("cat", kind).Add("args", EventJson(event)));

  if (event.scheduled_by() != 0 && event.scheduled_by() <= slices_.size()) {
    base::JsonObject flow = base::JsonObject().Add("cat", "flow").Add("id", event.sequence());
    Write("s", "scheduled", slices_[event.scheduled_by() - 1], flow);
    Write("f", "scheduled", slice, flow.Add("bp", "e"));
  }
  slices_.push_back(slice);
}

absl::Status ChromeTrace::Finish() {
  if (slices_.empty()) return absl::OkStatus();
  file_->Write("\n]}\n");
  return file_->Commit();
}

void ChromeTrace::Begin() {
  file_.emplace(path_);
  const base::JsonObject about = base::JsonObject()
                                     .Add("format", "tickwise-trace")
                                     .Add("version", kChromeTraceVersion)
                                     .Add("profile", profile_);
  file_->Write(absl::StrCat(R"({"otherData":)", base::ToJson(about), R"(,"traceEvents":[)"));
  Write("M", "process_name", {},
        base::JsonObject().Add("args", base::JsonObject().Add("name", profile_)));
}

void ChromeTrace::NameTrack(v1::Phase phase) {
  const Slice track = {0, phase};
  Write("M", "thread_name", track,
        base::JsonObject().Add("args", base::JsonObject().Add("name", NameOf(phase))));
  Write("M", "thread_sort_index", track,
        base::JsonObject().Add("args",
                               base::JsonObject().Add("sort_index", static_cast<int>(phase))));
}

void ChromeTrace::Write(std::string_view type, std::string_view name, Slice where,
                        const base::JsonObject& rest) {
  const base::JsonObject common = base::JsonObject()
                                      .Add("ph", type)
                                      .Add("name", name)
                                      .Add("pid", 1)
                                      .Add("tid", static_cast<int>(where.track))
                                      .Add("ts", where.start_us);
  file_->Write(absl::StrCat(std::exchange(separator_, ","), "\n{", common.fields(), ",",
                            rest.fields(), "}"));
}

}  // namespace tickwise::cli
