#include "runtimes/hunt/trial.h"

#include <algorithm>

namespace tickwise::hunt {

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
