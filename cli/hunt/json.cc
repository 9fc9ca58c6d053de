#include "base/json.h"

#include <string>
#include <string_view>
#include <vector>

#include "cli/hunt/reports.h"
#include "cli/hunt/wording.h"

namespace tickwise::cli {
namespace {

using base::JsonObject;

template <typename T, typename Convert>
std::vector<JsonObject> Objects(const std::vector<T>& values, Convert convert) {
  std::vector<JsonObject> objects;
  objects.reserve(values.size());
  for (const T& value : values) objects.push_back(convert(value));
  return objects;
}

JsonObject FailureObject(const hunt::Test& test, std::string_view message) {
  return JsonObject()
      .Add("test", TestName(test))
      .Add("file", test.file)
      .Add("line", test.line)
      .Add("message", message);
}

JsonObject DelayObject(const hunt::Delay& delay) {
  return JsonObject()
      .Add("kind", delay.kind)
      .Add("file", delay.file)
      .Add("line", delay.line)
      .Add("ms", delay.ms)
      .Add("condition", delay.condition);
}

JsonObject BrokenObject(const hunt::Broken& broken) {
  using PlainRun = hunt::Broken::PlainRun;
  const std::string_view tried = broken.plain_run == PlainRun::kPasses ? "passes" : "fails";
  return FailureObject(broken.test, broken.message)
      .Add("plainRun", broken.plain_run == PlainRun::kNotTried ? "untried" : tried)
      .Add("hangs", broken.hangs);
}

std::string_view EndName(hunt::Findings::End end) {
  switch (end) {
    case hunt::Findings::End::kRunLimit:
      return "runLimit";
    case hunt::Findings::End::kTimeLimit:
      return "timeLimit";
    case hunt::Findings::End::kInterrupted:
      return "interrupted";
    case hunt::Findings::End::kPlanDone:
      break;
  }
  return "done";
}

}  // namespace

std::string HuntJson(const hunt::Findings& findings) {
  const auto flake_object = [&](const hunt::Flake& flake) {
    return FailureObject(flake.test, flake.message)
        .Add("stallMs", flake.stall_ms)
        .Add("token", flake.token)
        .Add("delays", Objects(flake.delays, DelayObject))
        .Add("command", ReplayCommand(findings, flake))
        .Add("failedAgain", flake.failed_again)
        .Add("triedAgain", flake.tried_again)
        .Add("shrunk", flake.shrunk)
        .Add("hangs", flake.hangs)
        .Add("known", flake.known);
  };
  const auto doubt_object = [](const hunt::Unconfirmed& doubt) {
    return FailureObject(doubt.test, doubt.message);
  };
  return ToJson(JsonObject()
                    .Add("runs", findings.runs)
                    .Add("followUpRuns", findings.follow_up_runs)
                    .Add("flaky", Objects(findings.flaky, flake_object))
                    .Add("timedOut", Objects(findings.timed_out, flake_object))
                    .Add("broken", Objects(findings.broken, BrokenObject))
                    .Add("unconfirmed", Objects(findings.unconfirmed, doubt_object))
                    .Add("steady", findings.steady.size())
                    .Add("points", findings.points)
                    .Add("pointsTried", findings.points_tried)
                    .Add("maxStallMs", findings.max_stall_ms)
                    .Add("seed", findings.seed)
                    .Add("seconds", findings.seconds)
                    .Add("end", EndName(findings.end))
                    .Add("outsideParties", findings.outside_parties)
                    .Add("notes", findings.notes)) +
         "\n";
}

}  // namespace tickwise::cli
