#include "engine/hosted/history.h"

#include <utility>

#include "engine/hosted/batch.h"

namespace tickwise::engine {

size_t History::bytes() const {
  const Witness& answers = contents_.answers;
  return bytes_ + answers.readings.size() * sizeof(Witness::Reading) +
         answers.choices.size() * sizeof(int);
}

void History::Drop() {
  contents_ = {};
  bytes_ = 0;
  dropped_ = true;
}

bool History::Grow(size_t bytes) {
  if (dropped_) return false;
  bytes_ += bytes;
  if (this->bytes() > max_bytes_) Drop();
  return !dropped_;
}

void History::BeginRun(const Event& event) {
  if (Grow(sizeof(Run))) {
    contents_.runs.push_back({.callback = event.callback.id, .kind = event.kind});
  } else {
    // The world goes on recording.
    contents_.answers.readings.clear();
    contents_.answers.choices.clear();
  }
}

void History::AddOp(const Op& op, std::string_view label) {
  if (!Grow(sizeof(op) + op.text.size() + sizeof(std::string) + 2 * label.size())) return;
  if (TakesCallback(op)) contents_.labels.emplace_back(label);
  contents_.runs.back().ops.push_back(op);
}

void History::AddArrival() {
  if (Grow(sizeof(Arrival))) contents_.arrivals.push_back({contents_.answers.readings.size(), {}});
}

void History::AddCancel(CallbackId target, bool in_poll) {
  if (!Grow(sizeof(Arrival) + sizeof(Op)) || contents_.runs.empty()) return;
  const Op cancel{.kind = Op::Kind::kCancel, .handle = target};
  if (!in_poll) return InsertLast(cancel, contents_.runs.back().ops);
  std::vector<Arrival>& arrivals = contents_.arrivals;
  const size_t readings = contents_.answers.readings.size();
  if (arrivals.empty() || arrivals.back().readings != readings || arrivals.back().cancels.empty()) {
    arrivals.push_back({readings, {}});
  }
  arrivals.back().cancels.push_back(cancel);
}

void InsertLast(Op op, std::vector<Op>& body) {
  const bool is_cut_short = !body.empty() && (body.back().kind == Op::Kind::kThrow ||
                                              body.back().kind == Op::Kind::kExit);
  body.insert(body.end() - (is_cut_short ? 1 : 0), std::move(op));
}

}  // namespace tickwise::engine
