#include "runtimes/hunt/trial.h"

#include <algorithm>

namespace tickwise::hunt {

std::vector<Trial*> DueTrials(std::vector<Trial*> open, bool has_other_work) {
  const auto any_has = [&](auto is_wanted) {
    return std::ranges::any_of(open, is_wanted, &Trial::patience);
  };
  const auto is_limited = [](int patience) { return patience < kEndlessPatience; };
  const bool busy = has_other_work || any_has([](int patience) { return patience == 0; });
  if (!busy && !any_has(is_limited)) return open;
  // When one has waited long enough, those that would soon follow go with it.
  const bool release = !busy || any_has([](int patience) { return patience == 1; });
  std::erase_if(open, [&](Trial* trial) {
    if (!is_limited(trial->patience)) return true;
    if (release || trial->patience == 0) return false;
    --trial->patience;
    return true;
  });
  return open;
}

std::vector<PackedRun> Pack(const std::vector<Trial*>& trials) {
  std::vector<PackedRun> runs;
  for (Trial* trial : trials) {
    auto run = std::ranges::find_if(runs, [&](const PackedRun& other) {
      return other.setting == trial->setting &&
             (other.setting.mixed || other.delays == trial->delays) &&
             std::ranges::find(other.trials, trial->test, &Trial::test) == other.trials.end();
    });
    if (run == runs.end()) run = runs.insert(run, {.setting = trial->setting});
    run->delays.insert(trial->delays.begin(), trial->delays.end());
    run->files.insert(trial->test.file);
    run->trials.push_back(trial);
  }
  return runs;
}

}  // namespace tickwise::hunt
