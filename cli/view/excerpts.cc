#include "cli/view/excerpts.h"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <numeric>
#include <set>
#include <string>

#include "cli/view/characters.h"

namespace tickwise::cli {
namespace {

constexpr size_t kExcerptLines = 16;
// A longer line is cut down to its start and the places where orders part.
constexpr size_t kWholeLineBytes = 100;
constexpr size_t kContextBytes = 24;

// Where two outputs first differ.
struct Fork {
  size_t line = 0;
  size_t byte = 0;

  auto operator<=>(const Fork&) const = default;
};
constexpr Fork kNoFork = {.line = SIZE_MAX};

Fork FindFork(const PrintedLines& a, const PrintedLines& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end() && in_b == b.end()) return kNoFork;
  Fork fork = {.line = static_cast<size_t>(in_a - a.begin())};
  if (in_a != a.end() && in_b != b.end()) {
    fork.byte = std::ranges::mismatch(*in_a, *in_b).in1 - in_a->begin();
  }
  return fork;
}

// For each output, where it parts from each other one. Sorted, two outputs part at the earliest of
// the forks between the neighbours from the one to the other, so only neighbours are compared.
std::vector<std::set<Fork>> FindAllForks(const std::vector<PrintedLines>& outputs) {
  std::vector<size_t> sorted(outputs.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, [&](size_t a, size_t b) { return outputs[a] < outputs[b]; });
  std::vector<std::set<Fork>> forks(outputs.size());
  const auto sweep = [&] {
    std::set<Fork> with_earlier;
    for (size_t i = 1; i < sorted.size(); ++i) {
      const Fork fork = FindFork(outputs[sorted[i - 1]], outputs[sorted[i]]);
      with_earlier.erase(with_earlier.lower_bound(fork), with_earlier.end());
      if (fork != kNoFork) with_earlier.insert(fork);
      forks[sorted[i]].insert(with_earlier.begin(), with_earlier.end());
    }
  };
  sweep();
  std::ranges::reverse(sorted);
  sweep();
  return forks;
}

std::string ShortenLine(std::string_view text, size_t line, const std::set<Fork>& forks) {
  if (text.size() <= kWholeLineBytes) return std::string(text);
  std::string shown;
  size_t end = 0;
  const auto show_around = [&](size_t byte) {
    const size_t from = CharacterStart(text, byte - std::min(byte, kContextBytes));
    const size_t to = CharacterEnd(text, byte + kContextBytes);
    if (from > end) shown += "…";
    end = std::max(end, from);
    if (to > end) shown += text.substr(end, to - end);
    end = std::max(end, to);
  };
  show_around(kContextBytes);
  for (auto at = forks.lower_bound({.line = line}); at != forks.end() && at->line == line; ++at) {
    show_around(at->byte);
  }
  return end < text.size() ? shown + "…" : shown;
}

// Every line with a fork, and as many around those as there is room for.
std::set<size_t> ChooseLines(size_t total, const std::set<Fork>& forks) {
  std::set<size_t> centres;
  for (const Fork& fork : forks) centres.insert(fork.line);
  if (centres.empty()) centres.insert(0);
  std::set<size_t> chosen;
  for (size_t distance = 0; distance <= kExcerptLines; ++distance) {
    for (const size_t centre : centres) {
      // Before the first line, the number wraps to beyond the last.
      for (const size_t line : {centre + distance, centre - distance}) {
        if (line < total && (distance == 0 || chosen.size() < kExcerptLines)) chosen.insert(line);
      }
    }
  }
  return chosen;
}

std::vector<base::JsonObject> MakeExcerpt(const PrintedLines& lines, const std::set<Fork>& forks,
                                          size_t marked_line) {
  std::vector<base::JsonObject> rows;
  size_t next = 0;
  const auto skip_to = [&](size_t line) {
    if (line > next) rows.emplace_back().Add("skipped", line - next);
    next = line + 1;
  };
  for (const size_t line : ChooseLines(lines.size(), forks)) {
    skip_to(line);
    rows.emplace_back().Add("text", ShortenLine(lines[line], line, forks));
    if (line == marked_line) rows.back().Add("differs", true);
  }
  skip_to(lines.size());
  return rows;
}

}  // namespace

std::vector<std::vector<base::JsonObject>> MakeExcerpts(const std::vector<PrintedLines>& outputs,
                                                        size_t usual) {
  const std::vector<std::set<Fork>> forks = FindAllForks(outputs);
  std::vector<std::vector<base::JsonObject>> excerpts;
  excerpts.reserve(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t marked_line = FindFork(outputs[i], outputs[usual]).line;
    excerpts.push_back(MakeExcerpt(outputs[i], forks[i], marked_line));
  }
  return excerpts;
}

}  // namespace tickwise::cli
