#include "engine/explore/explanation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMostClauses = 5;

std::string NthPhase(std::string_view phase, size_t number) {
  constexpr std::array kOrdinals = {"first", "second", "third", "fourth", "fifth"};
  if (number > kOrdinals.size()) return absl::StrCat(phase, " number ", number);
  return absl::StrCat("the ", kOrdinals.at(std::max<size_t>(number, 1) - 1), " ", phase);
}

class IncidentDescriber {
 public:
  IncidentDescriber(const StallSolver& solver, const Subject& subject)
      : solver_(solver), subject_(subject) {}

  // Empty if the incident did not happen. Takes the incidents in order.
  std::string Describe(const Incident& incident) {
    const int64_t slack = solver_.Slack(incident.span);
    const Site site = incident.moment.site;
    switch (incident.kind) {
      case Incident::Kind::kInstant: {
        const Place before = MoveTo(incident.moment);
        if (slack == 0) return "";
        return absl::StrCat(slack, " ms ", slack == 1 ? "passes" : "pass", " between ",
                            Name(before), " and ", Name(place_));
      }
      case Incident::Kind::kLateWakeUp:
        MoveTo(incident.moment);
        return slack == 0 ? "" : absl::StrCat(Name(place_), " wakes ", slack, " ms late");
      case Incident::Kind::kSlowOperation:
        return slack == 0 ? "" : absl::StrCat(Io(site), " takes ", slack, " ms longer");
      case Incident::Kind::kShortBusyWait:
        if (slack == 0) return "";
        return absl::StrCat("the busy-wait from ", Where(site),
                            " is 1 ms shorter by the loop's clock than by Date");
      case Incident::Kind::kMissedPoll:
        return absl::StrCat(Io(site), " misses ", Poll(place_.polls + 1));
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
    }
    return "";
  }

 private:
  struct Place {
    Moment moment;
    size_t timers_phases = 0;
    size_t polls = 0;
  };

  Place MoveTo(Moment moment) {
    const Place before = place_;
    place_.moment = moment;
    if (moment.kind == Moment::Kind::kLoopStart) ++place_.timers_phases;
    if (moment.kind == Moment::Kind::kPoll) ++place_.polls;
    return before;
  }

  std::string Name(const Place& place) const {
    switch (place.moment.kind) {
      case Moment::Kind::kCall:
        return Where(place.moment.site);
      case Moment::Kind::kLoopStart:
        return NthPhase("timers phase", place.timers_phases);
      case Moment::Kind::kTimersPhase:
        return absl::StrCat("the callbacks of ", NthPhase("timers phase", place.timers_phases));
      case Moment::Kind::kIntervalStart:
        return absl::StrCat("a run of the interval from ", Where(place.moment.site));
      case Moment::Kind::kPoll:
        return Poll(place.polls);
    }
    return "";
  }

  // A browser has no poll phase to speak of.
  std::string Poll(size_t number) const {
    return subject_.profile_name() == "browser" ? "the wait for a task" : NthPhase("poll", number);
  }

  std::string Where(Site site) const {
    return site == kNoSite ? "the script" : subject_.Locate(site).phrase;
  }
  std::string Io(Site site) const { return absl::StrCat("the I/O from ", Where(site)); }

  const StallSolver& solver_;
  const Subject& subject_;
  Place place_;
};

}  // namespace

std::string ExplainIncidents(const std::vector<Incident>& incidents, const StallSolver& solver,
                             const Subject& subject) {
  IncidentDescriber describer(solver, subject);
  std::vector<std::string> clauses;
  size_t omitted = 0;
  for (const Incident& incident : incidents) {
    std::string clause = describer.Describe(incident);
    if (clause.empty()) continue;
    const bool is_choice = incident.kind == Incident::Kind::kUnusualChoice;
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
