// Makes a Subject of a program, so that it can be run, explored and checked. The service calls this
// for each request that holds a program, from any thread.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/loop/subject.h"
#include "engine/node/profile.h"
#include "engine/program/program.h"

namespace tickwise::engine {

// Such as "set_timeout". Empty for an operation that schedules nothing.
std::string_view SchedulingName(Op::Kind kind);

// `profile` must outlive the result.
std::unique_ptr<Subject> MakeProgramSubject(Program program, const NodeProfile& profile);

// One run on a loop of the function's own making. It gets the site of each callback's first
// operation.
using ProgramRunner = std::function<RunResult(const Program&, const std::vector<Site>&, World&,
                                              Observer&, const RunLimits&)>;
// For a loop other than Node's. `profile_name` must outlive the result.
std::unique_ptr<Subject> MakeProgramSubject(Program program, std::string_view profile_name,
                                            ProgramRunner run);

}  // namespace tickwise::engine
