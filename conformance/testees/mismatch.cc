#include "conformance/testees/mismatch.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"

namespace tickwise::conformance {
namespace {

constexpr size_t kContextLines = 12;
constexpr size_t kMaxColumnWidth = 48;
constexpr size_t kMaxShownBytes = 200;

size_t CommonLines(const Order& a, const Order& b) {
  return std::ranges::mismatch(a.lines, b.lines).in1 - a.lines.begin();
}

std::string Clipped(const std::string& text) {
  return base::Printable(text.size() > kMaxShownBytes ? text.substr(0, kMaxShownBytes) + "..."
                                                      : text);
}

std::string Quoted(const std::string& line) { return absl::StrCat("\"", Clipped(line), "\""); }

// The exit follows the last line.
std::string Cell(const Order& order, size_t row) {
  if (row < order.lines.size()) return Clipped(order.lines[row]);
  return row == order.lines.size() ? absl::StrCat("(exit ", order.exit_code, ")") : "";
}

template <typename T>
void AddOnce(std::vector<T>& list, const T& value) {
  if (std::ranges::count(list, value) == 0) list.push_back(value);
}

std::string FirstDifference(const Sighting& sighting, const Departure& departure) {
  const size_t at = departure.matched_lines;
  if (at >= sighting.order.lines.size()) {
    return absl::StrCat("exit ", sighting.order.exit_code, " after ", base::Count(at, "line"));
  }
  return absl::StrCat("line ", at + 1, " is ", Quoted(sighting.order.lines[at]),
                      at < sighting.phases.size() ? " (" + sighting.phases[at] + " phase)" : "");
}

std::string Choices(const Departure& departure) {
  std::vector<std::string> choices;
  choices.reserve(departure.next_lines.size() + departure.exit_codes.size());
  for (const std::string& line : departure.next_lines) choices.push_back(Quoted(line));
  for (const int code : departure.exit_codes) choices.push_back(absl::StrCat("exit ", code));
  return absl::StrJoin(choices, " or ");
}

}  // namespace

Departure FindDeparture(const Order& order, const std::vector<Order>& allowed) {
  Departure departure;
  for (const Order& other : allowed) {
    const size_t common = CommonLines(order, other);
    if (common < departure.matched_lines) continue;
    if (common > departure.matched_lines) departure = {.matched_lines = common};
    if (common < other.lines.size()) {
      AddOnce(departure.next_lines, other.lines[common]);
    } else {
      AddOnce(departure.exit_codes, other.exit_code);
    }
  }
  return departure;
}

std::string DescribeDeparture(const Sighting& sighting, const Departure& departure) {
  const std::string choices = Choices(departure);
  return absl::StrCat(
      sighting.source, ": ", FirstDifference(sighting, departure),
      choices.empty() ? ", which cannot come there" : ", where only " + choices + " can come");
}

std::string DescribeUnseen(const Sighting& sighting, const Departure& departure, int schedules) {
  return absl::StrCat(sighting.source, ": not seen on Node in ", base::Count(schedules, "schedule"),
                      ": ", FirstDifference(sighting, departure), ", where Node had ",
                      Choices(departure));
}

const Order& ClosestOrder(const Order& order, const std::vector<Order>& allowed) {
  return *std::ranges::max_element(allowed, {},
                                   [&](const Order& other) { return CommonLines(order, other); });
}

std::string SideBySide(const Sighting& sighting, const std::vector<Order>& allowed) {
  const Order& actual = sighting.order;
  if (allowed.empty()) return "actual: " + Summarize(actual) + "\n";
  const Order* const closest = &ClosestOrder(actual, allowed);
  const size_t difference = CommonLines(actual, *closest);
  const size_t last_row = std::max(actual.lines.size(), closest->lines.size());

  using Row = std::array<std::string, 4>;
  std::vector<Row> rows = {
      {"", allowed.size() == 1 ? "expected" : absl::StrCat("expected (1 of ", allowed.size(), ")"),
       "actual", sighting.phases.empty() ? "" : "phase"}};
  for (size_t row = difference - std::min(difference, kContextLines);
       row <= std::min(last_row, difference + kContextLines); ++row) {
    rows.push_back({absl::StrFormat("%c %3d", row == difference ? '>' : ' ', row + 1),
                    Cell(*closest, row), Cell(actual, row),
                    row < sighting.phases.size() ? sighting.phases[row] : ""});
  }
  std::array<size_t, 4> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(row[i].size(), kMaxColumnWidth));
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      absl::StrAppend(&text, base::PadRight(row[i], widths[i]), "  ");
    absl::StripTrailingAsciiWhitespace(&text);
    text += "\n";
  }
  return text;
}

std::string Summarize(const Order& order) {
  return absl::StrCat("[", Clipped(absl::StrJoin(order.lines, ", ")), "]",
                      order.exit_code == 0 ? "" : absl::StrCat(" with exit ", order.exit_code));
}

}  // namespace tickwise::conformance
