#include "engine/hosted/history_export.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "engine/hosted/batch.h"

namespace tickwise::engine {
namespace {

// A callback's index in the program is its id in the history. Those for the outside follow.
class Exporter {
 public:
  Exporter(const History::Contents& history, bool is_page) : history_(history), is_page_(is_page) {}

  ExportedHistory Export(bool has_ended) && {
    AddCallback("main");
    for (const std::string& label : history_.labels) AddCallback(label);
    result_.answers = history_.answers;
    AddOutside();
    AddRuns(has_ended);
    DropUnusedHandles();
    return std::move(result_);
  }

 private:
  std::vector<ProgramCallback>& callbacks() { return result_.program.callbacks; }
  std::vector<Witness::Reading>& readings() { return result_.answers.readings; }

  CallbackId AddCallback(std::string_view wanted) {
    const std::string stem(wanted.empty() ? "callback" : wanted);
    std::string label = stem;
    while (!label_uses_.try_emplace(label, 1).second) {
      label = absl::StrCat(stem, " (", ++label_uses_[stem], ")");
    }
    callbacks().push_back({std::move(label), {}});
    return callbacks().size() - 1;
  }

  // Starts I/O in the main script, and has it reported by the first poll from reading `from` on.
  CallbackId AddRequest(std::string_view label, size_t from, bool goes_first) {
    const CallbackId callback = AddCallback(label);
    while (from < readings().size() && !readings()[from].is_poll) ++from;
    Millis latency = readings().empty() ? Millis(0) : readings().back().value;
    if (from < readings().size()) {
      latency = readings()[from].value;
      (goes_first ? first_ : second_)[from].push_back(requests_.size());
    }
    requests_.push_back({.kind = Op::Kind::kStartIo,
                         .callback = callback,
                         .io = {.kind = IoRequest::Kind::kSocket, .latency = latency}});
    return callback;
  }

  void AddOutside() {
    for (const History::Arrival& arrival : history_.arrivals) {
      const bool cancels = !arrival.cancels.empty();
      const CallbackId id = AddRequest(cancels ? "cancel" : "external", arrival.readings, cancels);
      callbacks()[id].ops = arrival.cancels;
      cancels ? result_.added.push_back(callbacks()[id].label) : externals_.push_back(id);
    }
    if (history_.last_held_iteration > 0) {
      const CallbackId id = AddRequest("held open", EndOfHold(), /*goes_first=*/false);
      result_.added.push_back(callbacks()[id].label);
    }
    for (size_t index = 0; index < readings().size(); ++index) {
      std::vector<OperationId>& ready = readings()[index].ready;
      for (OperationId& id : ready) id += requests_.size();
      for (const auto* requests : {&second_, &first_}) {
        const auto found = requests->find(index);
        if (found == requests->end()) continue;
        ready.insert(ready.begin(), found->second.begin(), found->second.end());
      }
    }
  }

  // Node must be free to end in the last iteration that was held, and polls once in each. A page
  // has nothing that is unref'd, so its request can outlast all else.
  size_t EndOfHold() {
    uint64_t polls = 0;
    for (size_t index = 0; index < readings().size() && !is_page_; ++index) {
      if (readings()[index].is_poll && ++polls == history_.last_held_iteration) return index;
    }
    return readings().size();
  }

  void AddRuns(bool has_ended) {
    std::vector<uint64_t> totals(callbacks().size());
    for (size_t i = 0; i < history_.finished_runs; ++i) ++totals[history_.runs[i].callback];
    std::vector<uint64_t> counts(callbacks().size());
    callbacks()[0].ops = requests_;
    auto external = externals_.begin();
    for (size_t i = 0; i < history_.finished_runs; ++i) {
      const History::Run& run = history_.runs[i];
      const CallbackId id = run.kind == CallbackKind::kExternal ? *external++ : run.callback;
      std::vector<Op> body = run.ops;
      if (i + 1 == history_.finished_runs && !has_ended) Stop(totals, body);
      const bool runs_again = id != 0 && (totals[id] > 1 || run.kind == CallbackKind::kInterval);
      ++counts[id];
      for (Op& op : body) {
        if (runs_again) op.first_run = op.last_run = counts[id];
        callbacks()[id].ops.push_back(std::move(op));
      }
      result_.expected.push_back(callbacks()[id].label);
    }
  }

  // Makes `body` the last that does anything. A page cannot exit, so it clears its timers.
  void Stop(const std::vector<uint64_t>& totals, std::vector<Op>& body) const {
    if (!is_page_) return InsertLast({.kind = Op::Kind::kExit}, body);
    for (size_t i = 0; i < history_.finished_runs; ++i) {
      for (const Op& op : history_.runs[i].ops) {
        const bool waits = op.kind == Op::Kind::kSetTimeout && totals[op.callback] == 0;
        if (!waits && op.kind != Op::Kind::kSetInterval) continue;
        InsertLast({.kind = Op::Kind::kCancel, .handle = op.callback}, body);
      }
    }
  }

  // Binds only the handles that are used, and uses only those that can be bound.
  void DropUnusedHandles() {
    std::vector<bool> is_used(callbacks().size());
    std::vector<bool> can_be_bound(callbacks().size());
    for (const ProgramCallback& callback : callbacks()) {
      for (const Op& op : callback.ops) {
        if (UsesHandle(op)) is_used[op.handle] = true;
        if (TakesCallback(op)) can_be_bound[op.callback] = op.kind != Op::Kind::kStartIo;
      }
    }
    for (ProgramCallback& callback : callbacks()) {
      std::erase_if(callback.ops,
                    [&](const Op& op) { return UsesHandle(op) && !can_be_bound[op.handle]; });
      for (Op& op : callback.ops) {
        if (!TakesCallback(op)) continue;
        op.handle = is_used[op.callback] && can_be_bound[op.callback] ? op.callback : Op::kNoHandle;
      }
    }
  }

  const History::Contents& history_;
  const bool is_page_;
  ExportedHistory result_;
  absl::flat_hash_map<std::string, int> label_uses_;
  std::vector<Op> requests_;
  std::vector<CallbackId> externals_;
  // By reading, the requests that its poll reports ahead of the loop's own I/O.
  absl::flat_hash_map<size_t, std::vector<OperationId>> first_;
  absl::flat_hash_map<size_t, std::vector<OperationId>> second_;
};

}  // namespace

ExportedHistory ExportHistory(const History::Contents& history, bool is_page, bool has_ended) {
  return Exporter(history, is_page).Export(has_ended);
}

}  // namespace tickwise::engine
