#include "runtimes/sample/history.h"

#include <algorithm>
#include <string_view>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace tickwise::sample {
namespace {

// A race gives a count a few values. A port has a new one in each run, and a time for each delay.
constexpr size_t kMostValuesWithNoDelay = 2;
constexpr size_t kMostValues = 8;

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '.'; }

// The line with # for each word that has a digit, such as 1.5ms or 3fa9. Those go into `numbers`.
std::string ShapeOf(std::string_view line, std::vector<std::string_view>& numbers) {
  std::string shape;
  while (!line.empty()) {
    const size_t length = std::ranges::find_if_not(line, IsInWord) - line.begin();
    const std::string_view word = line.substr(0, std::max<size_t>(length, 1));
    const bool is_number = std::ranges::any_of(word, absl::ascii_isdigit);
    if (is_number) numbers.push_back(word);
    shape += is_number ? "#" : word;
    line.remove_prefix(word.size());
  }
  return shape;
}

// Whoever saved the sought output may have changed its line ends.
std::vector<std::string> WithPlainEnds(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) absl::StrAppend(&text, line, "\n");
  return base::SplitLines(base::WithPlainLineEnds(text));
}

}  // namespace

const Output& History::Add(hunt::Delays delays, Output output) {
  const auto [stored, is_new] = outputs_.insert(std::move(output));
  if (is_new) keys_[&*stored] = ComputeKey(*stored);
  NoteValues(*stored, !delays.empty());
  runs_.push_back({std::move(delays), &*stored});
  return *stored;
}

void History::NoteValues(const Output& output, bool has_delays) {
  std::map<std::string, std::vector<std::string_view>> numbers_by_shape;
  for (const std::string& line : output.lines) {
    std::vector<std::string_view> numbers;
    const std::string shape = ShapeOf(line, numbers);
    for (const std::string_view number : numbers) numbers_by_shape[shape].push_back(number);
  }
  std::set<std::string> varying;
  for (auto& [shape, numbers] : numbers_by_shape) {
    // The same numbers in another order are no new value.
    std::ranges::sort(numbers);
    const size_t value = absl::HashOf(numbers);
    values_[shape].insert(value);
    if (!has_delays) values_with_no_delay_[shape].insert(value);
    if (values_[shape].size() > kMostValues ||
        values_with_no_delay_[shape].size() > kMostValuesWithNoDelay) {
      varying.insert(shape);
    }
  }
  AddVaryingShapes(varying);
}

void History::AddVaryingShapes(const std::set<std::string>& shapes) {
  if (std::ranges::includes(varying_shapes_, shapes)) return;
  varying_shapes_.insert(shapes.begin(), shapes.end());
  for (auto& [output, key] : keys_) key = ComputeKey(*output);
}

std::vector<std::string> History::LinesThatCount(const std::vector<std::string>& lines) const {
  std::vector<std::string> counted;
  for (const std::string& line : lines) {
    std::vector<std::string_view> numbers;
    std::string shape = ShapeOf(line, numbers);
    counted.push_back(varying_shapes_.contains(shape) ? shape : line);
  }
  return counted;
}

bool History::EndsAsSought(const Output& output) const {
  return sought_ && sought_->exit_code.value_or(output.exit_code) == output.exit_code;
}

History::OrderKey History::ComputeKey(const Output& output) const {
  if (EndsAsSought(output) && WithPlainEnds(output.lines) == sought_->lines) return kSoughtKey;
  return absl::HashOf(LinesThatCount(output.lines), output.exit_code, output.hangs);
}

History::OrderKey History::KeyOf(const Output& output) const {
  const auto known = keys_.find(&output);
  return known == keys_.end() ? ComputeKey(output) : known->second;
}

Order::Match History::MatchOf(const Output& output) const {
  if (IsSought(output)) return Order::Match::kExactly;
  const bool is_like = EndsAsSought(output) && LinesThatCount(WithPlainEnds(output.lines)) ==
                                                   LinesThatCount(sought_->lines);
  return is_like ? Order::Match::kButForVaryingNumbers : Order::Match::kNo;
}

std::vector<const History::Run*> History::CheapestRuns() const {
  std::vector<const Run*> by_cost;
  for (const Run& run : runs_) by_cost.push_back(&run);
  std::ranges::stable_sort(by_cost, {}, [](const Run* run) {
    return std::pair(hunt::TotalMs(run->delays), run->delays.size());
  });
  std::set<OrderKey> seen;
  std::vector<const Run*> cheapest;
  for (const Run* run : by_cost) {
    if (seen.insert(KeyOf(*run->output)).second) cheapest.push_back(run);
  }
  return cheapest;
}

bool History::EveryRunHasOtherLines() const {
  std::set<std::vector<std::string>> contents;
  for (const Run& run : runs_) {
    std::vector<std::string> lines = LinesThatCount(run.output->lines);
    std::ranges::sort(lines);
    contents.insert(std::move(lines));
  }
  return contents.size() == runs_.size();
}

}  // namespace tickwise::sample
