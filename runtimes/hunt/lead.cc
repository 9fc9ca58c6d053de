#include "runtimes/hunt/lead.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace tickwise::hunt {

std::vector<Lead> LeadsIn(const RunRecord& record, const Delays& delays, const Survey& survey) {
  std::set<TestKey> failed;
  std::map<std::string, int> first_failure_in;
  for (const auto& [test, result] : record.results) {
    if (!result.failed || survey.IsBroken(test)) continue;
    failed.insert(test);
    int& first = first_failure_in.try_emplace(test.file, result.order).first->second;
    first = std::min(first, result.order);
  }

  std::vector<Lead> leads;
  for (const TestKey& test : failed) {
    Delays suspects;
    int stall_ms = 0;
    for (const auto& [id, ms] : delays) {
      const TestKey& owner = survey.point(id).owner;
      if (!record.reached.contains(id)) continue;
      if (owner == test || owner.name.empty() || !failed.contains(owner)) suspects[id] = ms;
      if (owner == test) stall_ms += ms;
    }
    TestResult result = *survey.Judge(record, test, stall_ms > 0 ? stall_ms : TotalMs(suspects));
    const bool follows_failure = result.order > first_failure_in.at(test.file);
    leads.push_back({test, std::move(result), std::move(suspects), follows_failure});
  }
  return leads;
}

}  // namespace tickwise::hunt
