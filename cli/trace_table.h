// Lays out the table of `tickwise run --trace`: a row for each callback, and one for each further
// line that it prints. The trace printer calls it on the main thread, for up to millions of events.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "tickwise/v1/event.pb.h"

namespace tickwise::cli {

class TraceTable {
 public:
  TraceTable();

  void Add(const v1::Event& event);
  // The rows that were added since the last call.
  std::string TakeText() { return std::exchange(text_, {}); }

 private:
  void DescribeCallback(const v1::Event& event);
  void AddRow(std::string_view time, std::string_view iteration, std::string_view phase,
              std::string_view callback, std::string_view output);

  // By number. Working a name out takes longer than the rest of a row.
  std::array<std::string, v1::Phase_ARRAYSIZE> phases_;
  std::array<std::string, v1::CallbackKind_ARRAYSIZE> kinds_;
  // Kept between rows for its memory.
  std::string callback_;
  std::string text_;
};

}  // namespace tickwise::cli
