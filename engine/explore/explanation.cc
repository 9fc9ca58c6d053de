#include "engine/explore/explanation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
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

class IncidentDescriber {
 public:
  IncidentDescriber(const StallSolver& solver, const Subject& subject)
      : solver_(solver), subject_(subject) {}

  // Describes the first of `rest`; empty if it did not happen. Takes the incidents in order.
  std::string Describe(std::span<const Incident> rest) {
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
        return absl::StrCat(Io(site), " finishes before ", Io(incident.other_site));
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

 private:
  static const Incident* NextPlace(std::span<const Incident> rest) {
    const auto found = std::ranges::find_if(rest, IsNamedPlace);
    return found == rest.end() ? nullptr : &*found;
  }

  std::string When(const Incident* before, std::span<const Incident> rest) const {
    if (before != nullptr && IsNamedPlace(rest.front())) {
      return absl::StrCat("between ", Name(*before), " and ", Name(rest.front()));
    }
    if (const Incident* next = NextPlace(rest)) return absl::StrCat("before ", Happens(*next));
    return before == nullptr ? "before the end" : absl::StrCat("after ", Happens(*before));
  }

  std::string DescribeMissedPoll(Site site, const Incident* next) const {
    if (next == nullptr || next->moment.site == site) {
      return absl::StrCat(Io(site), " takes another turn of the loop");
    }
    if (next->kind == Incident::Kind::kLandmark && next->landmark == Landmark::kIo) {
      return absl::StrCat(Io(next->moment.site), " finishes before ", Io(site));
    }
    return absl::StrCat(Io(site), " is not done before ", Happens(*next));
  }

  std::string Name(const Incident& place) const {
    if (place.kind != Incident::Kind::kLandmark) return Where(place.moment.site);
    // As Landmark numbers them.
    constexpr std::array kNouns = {"timer", "interval", "immediate", "I/O"};
    const SourceLocation location = subject_.Locate(place.moment.site);
    const std::string_view file =
        std::string_view(location.file).substr(location.file.rfind('/') + 1);
    return absl::StrCat(
        "the ", kNouns.at(static_cast<size_t>(place.landmark)), " from ",
        location.line == 0 ? location.phrase : absl::StrCat(file, ":", location.line));
  }

  std::string Happens(const Incident& place) const {
    constexpr std::array kVerbs = {" fires", " fires", " runs", " calls back"};
    if (place.kind != Incident::Kind::kLandmark) return Name(place);
    return Name(place) + kVerbs.at(static_cast<size_t>(place.landmark));
  }

  std::string Where(Site site) const {
    return site == kNoSite ? "the script" : subject_.Locate(site).phrase;
  }
  std::string Io(Site site) const { return absl::StrCat("the I/O from ", Where(site)); }

  const StallSolver& solver_;
  const Subject& subject_;
  const Incident* last_place_ = nullptr;
};

}  // namespace

std::string ExplainIncidents(const std::vector<Incident>& incidents, const StallSolver& solver,
                             const Subject& subject) {
  IncidentDescriber describer(solver, subject);
  std::vector<std::string> clauses;
  size_t omitted = 0;
  for (std::span rest(incidents); !rest.empty(); rest = rest.subspan(1)) {
    std::string clause = describer.Describe(rest);
    if (clause.empty()) continue;
    const bool is_choice = rest.front().kind >= Incident::Kind::kMissedPoll;
    if (is_choice && std::ranges::count(clauses, clause) > 0) continue;
    if (clauses.size() < kMostClauses) {
      clauses.push_back(std::move(clause));
    } else {
      ++omitted;
    }
  }
  if (clauses.empty()) return "with no stall";
  if (omitted > 0) clauses.push_back(absl::StrCat(omitted, " more such things happen"));
  return absl::StrCat("if ", absl::StrJoin(clauses, ", and "));
}

}  // namespace tickwise::engine
