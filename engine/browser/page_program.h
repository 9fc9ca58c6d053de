// Makes a Subject of a program on the browser profile. The service calls this for such a request,
// from any thread.
#pragma once

#include <memory>
#include <string_view>

#include "engine/loop/subject.h"
#include "engine/program/program.h"

namespace tickwise::engine {

// What `op` needs and a browser lacks, as a script would name it; empty if there is nothing.
std::string_view LackedByBrowser(const Op& op);

// Requires that a browser lacks nothing for any operation.
std::unique_ptr<Subject> MakePageProgramSubject(Program program);

}  // namespace tickwise::engine
