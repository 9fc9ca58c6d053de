// Writes a conformance report in each format. Names and output stay text in all of them. `tickwise
// conform` calls these on the main thread, after the run.
#pragma once

#include <string>

#include "conformance/runner/report.h"

namespace tickwise::conformance {

inline constexpr int kReportVersion = 1;

// What went wrong (with a baseline, what changed), the notes and the totals; if `verbose`, a line
// for every case too.
std::string FormatText(const Report& report, bool verbose);
std::string FormatJson(const Report& report);
// Windy Road's schema, with a suite for each testee.
std::string FormatJunit(const Report& report);
// Version 13, which the readers of 14 take too.
std::string FormatTap(const Report& report);
// A matrix of topics by testees, and the cases that went wrong.
std::string FormatMarkdown(const Report& report);
// One page with no script: the matrix, and each of those cases with its script and both orders.
std::string FormatHtml(const Report& report);

}  // namespace tickwise::conformance
