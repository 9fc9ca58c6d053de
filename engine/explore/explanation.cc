#include "engine/explore/explanation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMostClauses = 5;

// Whether the user's source has a name for it, unlike the loop's own readings of its clock.
bool IsNamedPlace(const Incident& incident) {
  if (incident.moment.site == kNoSite) return false;
  return incident.kind == Incident::Kind::kLandmark ||
         (incident.kind == Incident::Kind::kInstant && incident.moment.kind == Moment::Kind::kCall);
}

bool FallsInCallback(const Incident& incident) {
  using enum Incident::Kind;
  if (incident.kind == kInstant) return incident.moment.kind == Moment::Kind::kCall;
  return incident.kind == kShortBusyWait || incident.kind == kDateAhead ||
         incident.kind == kFullPipe;
}

class IncidentDescriber {
 public:
  IncidentDescriber(const StallSolver& solver, const Subject& subject)
      : solver_(solver), subject_(subject) {}

  // Describes the first of `rest`, with no text if it did not happen. Takes the incidents in order.
  Condition Describe(std::span<const Incident> rest) {
    const Incident& incident = rest.front();
    std::string text = Clause(rest);
    const bool is_stall = incident.kind <= Incident::Kind::kSlowOperation;
    return {.text = std::move(text),
            .stall = Millis(is_stall ? solver_.Slack(incident.span) : 0),
            .sequence = incident.callbacks,
            .is_in_callback = FallsInCallback(incident),
            .places = std::exchange(named_, {})};
  }

 private:
  std::string Clause(std::span<const Incident> rest) {
    const Incident& incident = rest.front();
    const Incident* const before = last_place_;
    if (IsNamedPlace(incident)) last_place_ = &incident;
    const int64_t slack = solver_.Slack(incident.span);
    const Site site = incident.moment.site;
    switch (incident.kind) {
      case Incident::Kind::kInstant:
      case Incident::Kind::kLateWakeUp:
        if (slack == 0) return "";
        return absl::StrCat(slack, " ms ", slack == 1 ? "passes " : "pass ", When(before, rest));
      case Incident::Kind::kSlowOperation:
        return slack == 0 ? "" : absl::StrCat(Io(site), " takes ", slack, " ms longer");
      case Incident::Kind::kShortBusyWait:
        if (slack == 0) return "";
        return absl::StrCat("the busy-wait from ", Where(site),
                            " is 1 ms shorter by the loop's clock than by Date");
      case Incident::Kind::kDateAhead:
        if (slack == 0) return "";
        return absl::StrCat("the clock read on ", Where(site),
                            " is 1 ms ahead of the timers' clock");
      case Incident::Kind::kMissedPoll:
        return DescribeMissedPoll(site, NextPlace(rest));
      case Incident::Kind::kOvertaking:
        return absl::StrCat(
            Io(site), " finishes before ",
            site == incident.other_site ? "an earlier one from there" : Io(incident.other_site));
      case Incident::Kind::kFullPipe:
        return "a write finds the pipe of standard output full";
      case Incident::Kind::kUnusualChoice:
        if (subject_.profile_name() == "browser") {
          return "the browser makes a choice that the standard allows, but not Chromium's usual "
                 "one";
        }
        return "the runtime picks another of the tasks that are ready";
      case Incident::Kind::kLandmark:
        return "";
    }
    return "";
  }

  static const Incident* NextPlace(std::span<const Incident> rest) {
    const auto found = std::ranges::find_if(rest, IsNamedPlace);
    return found == rest.end() ? nullptr : &*found;
  }

  std::string When(const Incident* before, std::span<const Incident> rest) {
    if (before != nullptr && IsNamedPlace(rest.front())) {
      return absl::StrCat("between ", Name(*before), " and ", Name(rest.front()));
    }
    if (const Incident* next = NextPlace(rest)) return absl::StrCat("before ", Happens(*next));
    return before == nullptr ? "before the end" : absl::StrCat("after ", Happens(*before));
  }

  std::string DescribeMissedPoll(Site site, const Incident* next) {
    if (next == nullptr || next->moment.site == site) {
      return absl::StrCat(Io(site), " takes another turn of the loop");
    }
    if (next->kind == Incident::Kind::kLandmark && next->landmark == Landmark::kIo) {
      return absl::StrCat(Io(next->moment.site), " finishes before ", Io(site));
    }
    return absl::StrCat(Io(site), " is not done before ", Happens(*next));
  }

  std::string Name(const Incident& place) {
    if (place.kind != Incident::Kind::kLandmark) return Where(place.moment.site);
    // As Landmark numbers them.
    constexpr std::array kNouns = {"timer", "interval", "immediate", "I/O"};
    const SourceLocation location = Locate(place.moment.site);
    const std::string_view file =
        std::string_view(location.file).substr(location.file.rfind('/') + 1);
    return absl::StrCat(
        "the ", kNouns.at(static_cast<size_t>(place.landmark)), " from ",
        location.line == 0 ? location.phrase : absl::StrCat(file, ":", location.line));
  }

  std::string Happens(const Incident& place) {
    constexpr std::array kVerbs = {" fires", " fires", " runs", " calls back"};
    if (place.kind != Incident::Kind::kLandmark) return Name(place);
    return Name(place) + kVerbs.at(static_cast<size_t>(place.landmark));
  }

  std::string Where(Site site) { return site == kNoSite ? "the script" : Locate(site).phrase; }
  std::string Io(Site site) { return absl::StrCat("the I/O from ", Where(site)); }

  SourceLocation Locate(Site site) { return named_.emplace_back(subject_.Locate(site)); }

  const StallSolver& solver_;
  const Subject& subject_;
  const Incident* last_place_ = nullptr;
  // In the clause that is being made.
  std::vector<SourceLocation> named_;
};

}  // namespace

void ExplainIncidents(const std::vector<Incident>& incidents, const StallSolver& solver,
                      const Subject& subject, Order& order) {
  IncidentDescriber describer(solver, subject);
  std::vector<std::string> clauses;
  size_t omitted = 0;
  order.conditions.clear();
  for (std::span rest(incidents); !rest.empty(); rest = rest.subspan(1)) {
    Condition condition = describer.Describe(rest);
    if (condition.text.empty()) continue;
    const bool is_choice = rest.front().kind >= Incident::Kind::kMissedPoll;
    if (is_choice && std::ranges::count(clauses, condition.text) > 0) continue;
    if (clauses.size() < kMostClauses) {
      clauses.push_back(condition.text);
      order.conditions.push_back(std::move(condition));
    } else {
      ++omitted;
    }
  }
  if (omitted > 0) clauses.push_back(absl::StrCat(omitted, " more such things happen"));
  order.reason =
      clauses.empty() ? "with no stall" : absl::StrCat("if ", absl::StrJoin(clauses, ", and "));
}

}  // namespace tickwise::engine
