#include "cli/trace_table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "clients/cpp/describe.h"

namespace tickwise::cli {
namespace {

// In characters. They are fixed because later rows are not known yet.
constexpr size_t kTimeWidth = 11;
constexpr size_t kIterationWidth = 9;
constexpr size_t kPhaseWidth = 11;
constexpr size_t kCallbackWidth = 34;
constexpr size_t kColumnGap = 2;

// Empty for a number that only a newer server knows.
template <size_t kSize>
std::string_view NameAt(const std::array<std::string, kSize>& names, size_t number) {
  return number < kSize ? std::string_view(names[number]) : "";
}

using Digits = std::array<char, 32>;

// With three decimals, as the clock counts microseconds. Integers print far quicker than doubles.
std::string_view FormatTime(double time_ms, Digits& digits) {
  const auto micros = static_cast<uint64_t>(std::llround(time_ms * 1000));
  char* const point = std::to_chars(digits.begin(), digits.end(), micros / 1000).ptr;
  char* const end = std::to_chars(point, digits.end(), 1000 + micros % 1000).ptr;
  *point = '.';
  return {digits.begin(), end};
}

bool IsPlainAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

}  // namespace

TraceTable::TraceTable() {
  for (size_t i = 0; i < phases_.size(); ++i) phases_[i] = NameOf(static_cast<v1::Phase>(i));
  for (size_t i = 0; i < kinds_.size(); ++i) kinds_[i] = NameOf(static_cast<v1::CallbackKind>(i));
}

void TraceTable::Add(const v1::Event& event) {
  if (event.sequence() == 1) AddRow("Time (ms)", "Iteration", "Phase", "Callback", "Output");
  Digits time;
  DescribeCallback(event);
  AddRow(FormatTime(event.time_ms(), time), absl::AlphaNum(event.iteration()).Piece(),
         NameAt(phases_, event.phase()), callback_,
         event.lines().empty() ? std::string_view() : std::string_view(event.lines(0)));
  for (int i = 1; i < event.lines_size(); ++i) AddRow("", "", "", "", event.lines(i));
  if (event.truncated()) AddRow("", "", "", "(more output is left out)", "");
}

void TraceTable::DescribeCallback(const v1::Event& event) {
  callback_ = NameAt(kinds_, event.kind());
  // A line says more than "(anonymous)", and both do not fit the column.
  const std::string_view label = event.label();
  if (!label.empty() && label != callback_ && (label != "(anonymous)" || event.line() == 0)) {
    callback_.append(" ").append(label);
  }
  if (event.line() != 0) {
    const std::string_view file = event.file();
    absl::StrAppend(&callback_, " (", file.substr(file.rfind('/') + 1), ":", event.line(), ")");
  }
}

void TraceTable::AddRow(std::string_view time, std::string_view iteration, std::string_view phase,
                        std::string_view callback, std::string_view output) {
  // The first three cells are ASCII. One that is too long pushes the others to the right.
  const size_t start = text_.size();
  const size_t time_end = start + std::max(kTimeWidth, time.size());
  const size_t iteration_end = time_end + kColumnGap + std::max(kIterationWidth, iteration.size());
  text_.resize(iteration_end + kColumnGap + std::max(kPhaseWidth, phase.size()) + kColumnGap, ' ');
  time.copy(&text_[time_end - time.size()], time.size());
  iteration.copy(&text_[iteration_end - iteration.size()], iteration.size());
  phase.copy(&text_[iteration_end + kColumnGap], phase.size());

  if (output.empty() && IsPlainAscii(callback)) {
    text_ += callback;
  } else {
    absl::StrAppend(&text_, base::PadRight(base::Printable(callback), kCallbackWidth),
                    std::string(kColumnGap, ' '), base::Printable(output));
  }
  const std::string_view row = std::string_view(text_).substr(start);
  text_.resize(start + absl::StripTrailingAsciiWhitespace(row).size());
  text_ += '\n';
}

}  // namespace tickwise::cli
