// The first-in first-out queue of the loops and the service. Unlike std::deque, it allocates
// nothing until it is used: a server holds thousands of idle loops with several queues each. Not
// thread-safe.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace tickwise::engine {

template <typename T>
class Fifo {
 public:
  bool empty() const { return head_ == items_.size(); }
  size_t size() const { return items_.size() - head_; }
  T& operator[](size_t index) { return items_[head_ + index]; }
  auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  auto end() const { return items_.end(); }

  void Push(T item) { items_.push_back(std::move(item)); }

  // Filling the item in its place is faster than copying one that was just made.
  T& Push() { return items_.emplace_back(); }
  // Requires !empty().
  T Pop() {
    T item = std::move(items_[head_++]);
    if (empty()) {
      items_.clear();
      head_ = 0;
    } else if (head_ * 2 >= items_.size()) {
      items_.erase(items_.cbegin(), begin());
      head_ = 0;
    }
    return item;
  }

 private:
  std::vector<T> items_;
  size_t head_ = 0;
};

}  // namespace tickwise::engine
