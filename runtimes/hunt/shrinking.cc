// The steps of an `Inquiry` that look for the fewest points and the least delay. Failure is not
// monotone, so they only ever adopt delays with which the test was seen to fail.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

#include "runtimes/hunt/explorer.h"
#include "runtimes/hunt/inquiry.h"

namespace tickwise::hunt {
namespace {

// Up to `count` values strictly between the two, rising. Margins tend to be small, so they are
// spaced by ratio more than by difference.
std::vector<int> ValuesBetween(int low, int high, int count) {
  constexpr double kShift = 8;
  std::vector<int> values;
  for (int i = 1; i <= count; ++i) {
    const double value =
        (low + kShift) * std::pow((high + kShift) / (low + kShift), i / (count + 1.0)) - kShift;
    const int least = values.empty() ? low + 1 : values.back() + 1;
    if (least < high) values.push_back(std::clamp<int>(std::lround(value), least, high - 1));
  }
  return values;
}

// Each takes a run. A suite of many tests shares those runs, and is not expected to be quick.
size_t MostRivals(const Survey& survey) {
  if (survey.IsCheap()) return 32;
  return survey.tests().size() > 4 || survey.cpu() < absl::Seconds(1) ? 12 : 6;
}

// Other points of the same test that may fail it with less, the likeliest first. Pauses and late
// things alternate, each from the nearest in the run outwards.
std::vector<const Point*> Rivals(const Delays& delays, const InquiryContext& context) {
  const Point& found = context.survey.point(delays.begin()->first);
  const std::vector<const Point*>& all = context.survey.points_by_owner().at(found.owner);
  const auto place = std::ranges::find(all, &found);
  std::vector<std::pair<ptrdiff_t, const Point*>> by_distance;
  for (auto other = all.begin(); other != all.end(); ++other) {
    if (delays.contains((*other)->id) || context.harmless.contains((*other)->id)) continue;
    by_distance.emplace_back(2 * std::abs(other - place) + (other < place ? 1 : 0), *other);
  }
  std::ranges::sort(by_distance);

  // Its tier, its turn in that, and whether it is a pause.
  std::map<std::tuple<int, int, bool>, const Point*> ranked;
  std::map<std::pair<int, bool>, int> turns;
  for (const auto& [distance, point] : by_distance) {
    // A pause after a callback is much the same as one before the next.
    const bool unlikely = point->kind == PointKind::kDate || point->kind == PointKind::kAfter;
    const int tier = context.harmless_in_group.contains(point->id) ? 2 : unlikely ? 1 : 0;
    const bool pause = IsPause(point->kind);
    ranked[{tier, turns[{tier, pause}]++, pause}] = point;
  }
  std::vector<const Point*> rivals;
  for (const auto& [rank, point] : ranked) rivals.push_back(point);
  rivals.resize(std::min(rivals.size(), MostRivals(context.survey)));
  return rivals;
}

}  // namespace

bool Inquiry::ShouldStopShrinking() {
  if (context_.hurry) cause_.shrunk = false;
  return context_.hurry;
}

Routine<bool> Inquiry::AdoptFirstFailing(std::vector<Delays> candidates) {
  for (size_t next = 0; next < candidates.size() && !ShouldStopShrinking();) {
    trials_.clear();
    for (int i = careful_ ? 1 : context_.width; i > 0 && next < candidates.size(); --i, ++next) {
      Ask(candidates[next], SettingFor(candidates[next]));
    }
    co_await Answered();
    for (const Trial& trial : trials_) {
      if (!Fails(trial)) continue;
      cause_.delays = trial.delays;
      cause_.result = *trial.result;
      co_return true;
    }
  }
  co_return false;
}

// Delta debugging: keep one part, or else drop one, and when neither fails cut finer.
Routine<bool> Inquiry::DropPoints() {
  const size_t before = cause_.delays.size();
  for (size_t parts = 2; cause_.delays.size() > 1 && !ShouldStopShrinking();) {
    const size_t size = cause_.delays.size();
    parts = size <= 4 ? size : std::min(parts, size);
    std::vector<Delays> candidates(parts > 2 ? 2 * parts : parts);
    size_t index = 0;
    for (const auto& delay : cause_.delays) {
      const size_t part = index++ * parts / size;
      candidates[part].insert(delay);
      for (size_t other = parts; other < candidates.size(); ++other) {
        if (other != parts + part) candidates[other].insert(delay);
      }
    }
    // Several delays that only add up to too much are not worth telling apart.
    if (size <= 6 && parts == size && TotalMs(cause_.delays) > context_.max_stall_ms &&
        cause_.result.timed_out) {
      candidates.resize(parts);
    }
    if (co_await AdoptFirstFailing(std::move(candidates))) {
      parts = 2;
    } else if (parts < size) {
      parts *= 2;
    } else {
      break;
    }
  }
  co_return cause_.delays.size() < before;
}

// Shares the limit out evenly, and then with most of it at each point in turn.
Routine<bool> Inquiry::FitStallLimit() {
  const int limit = context_.max_stall_ms;
  if (TotalMs(cause_.delays) <= limit) co_return true;
  const int count = static_cast<int>(cause_.delays.size());
  if (count > limit) co_return false;
  const auto capped = [&](int most) {
    Delays delays = cause_.delays;
    for (auto& [id, ms] : delays) ms = std::min(ms, most);
    return delays;
  };
  std::vector<Delays> candidates = {capped(limit / count)};
  const int little = std::max(1, limit / count / 4);
  for (const auto& [id, ms] : cause_.delays) {
    candidates.push_back(capped(little));
    candidates.back()[id] = std::min(ms, limit - little * (count - 1));
  }
  co_return co_await AdoptFirstFailing(std::move(candidates));
}

Routine<bool> Inquiry::LowerDelay(PointId id, bool likely_least) {
  const int before = cause_.delays.at(id);
  int passing = 0;
  while (cause_.delays.at(id) - passing > 1 && !ShouldStopShrinking()) {
    const int failing = cause_.delays.at(id);
    const std::vector<int> values =
        std::exchange(likely_least, false)
            ? std::vector{failing - 1}
            : ValuesBetween(passing, failing, careful_ ? 1 : context_.width);
    std::vector<Delays> candidates(values.size(), cause_.delays);
    for (size_t i = 0; i < values.size(); ++i) candidates[i][id] = values[i];
    co_await AdoptFirstFailing(std::move(candidates));
    for (const int value : values) {
      if (value < cause_.delays.at(id)) passing = value;
    }
  }
  co_return cause_.delays.at(id) < before;
}

// The first point to fail need not be the weakest, nor the one that explains the failure best.
Routine<bool> Inquiry::TryOtherPoints() {
  std::vector<const Point*> others = Rivals(cause_.delays, context_);
  bool improved = false;
  while (!others.empty()) {
    const int total = TotalMs(cause_.delays);
    const PointKind kind = context_.survey.point(cause_.delays.begin()->first).kind;
    std::vector<Delays> candidates;
    for (const Point* point : others) {
      // Margins that differ by 1 ms are a matter of which timer wins a tie.
      const bool clearer = point->kind < kind || cause_.delays.size() > 1;
      const int ms = MostMsAt(*point, clearer ? total : total - 2);
      if (ms >= 1 && (clearer || ms < total)) candidates.push_back({{point->id, ms}});
    }
    if (!co_await AdoptFirstFailing(std::move(candidates))) break;
    improved = true;
    const PointId id = cause_.delays.begin()->first;
    others.erase(others.begin(), std::ranges::find(others, id, &Point::id) + 1);
    co_await LowerDelay(id, /*likely_least=*/true);
  }
  co_return improved;
}

}  // namespace tickwise::hunt
