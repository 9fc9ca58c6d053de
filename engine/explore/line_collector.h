// The Observer of each run in a search. It cuts standard output into lines, and reports the first
// line that the search is not looking for. The loop calls it on the search's thread.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/explore/search.h"

namespace tickwise::engine {

class LineCollector final : public Observer {
 public:
  LineCollector(SearchGoal& goal, std::function<void()> on_refusal)
      : goal_(goal), on_refusal_(std::move(on_refusal)) {}

  void OnOutput(Stream stream, std::string_view text) override {
    while (stream == Stream::kStdout && !refused_ && !text.empty()) {
      const size_t end = text.find('\n');
      partial_.append(text.substr(0, end));
      if (end == std::string_view::npos) return;
      text.remove_prefix(end + 1);
      EndLine();
    }
  }

  // The order of a run that has ended, if the goal accepts it.
  std::optional<Order> Finish(int exit_code) {
    if (!refused_ && !partial_.empty()) EndLine();
    if (refused_ || !goal_.AcceptsEnd(order_.lines.size(), exit_code)) return std::nullopt;
    order_.exit_code = exit_code;
    return std::move(order_);
  }

 private:
  void EndLine() {
    refused_ = !goal_.AcceptsLine(order_.lines.size(), partial_);
    if (refused_) return on_refusal_();
    order_.lines.push_back(std::exchange(partial_, {}));
  }

  SearchGoal& goal_;
  std::function<void()> on_refusal_;
  Order order_;
  std::string partial_;
  bool refused_ = false;
};

}  // namespace tickwise::engine
