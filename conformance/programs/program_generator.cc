#include "conformance/programs/program_generator.h"

#include <array>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "conformance/programs/operations.h"

namespace tickwise::conformance {
namespace {

// Few distinct delays, so that timers share lists and fall due together.
constexpr std::array<double, 12> kDelays = {0, 0, 1, 1, 1.5, 2, 2, 3, 3, 5, 5, 10};
constexpr std::array<double, 6> kBusyTimes = {1, 1, 2, 3, 5, 12};
constexpr int kMaxNesting = 3;

class Generator {
 public:
  Generator(uint64_t seed, uint64_t index) {
    std::seed_seq words{seed, seed >> 32, index, index >> 32};
    random_.seed(words);
    callbacks_left_ = 3 + Below(5);
    may_throw_ = Chance(30);
  }

  v1::Program Generate() {
    Operations& main = *program_.mutable_main();
    if (may_throw_ && Chance(80)) main.Add()->mutable_on_uncaught_exception()->set_log("caught");
    if (Chance(20)) main.Add()->mutable_on_exit()->set_log("exit");
    if (Chance(15)) ListenBeforeExit(*main.Add()->mutable_on_before_exit());
    do {
      AddStep(main, 0);
    } while (callbacks_left_ > 0);
    if (Chance(25)) main.Add()->set_busy_ms(Pick(kBusyTimes));
    if (may_throw_ && Chance(10)) main.Add()->set_throw_("main");
    return program_;
  }

 private:
  // Not a standard distribution, whose results differ between libraries.
  int Below(size_t bound) { return static_cast<int>(random_() % bound); }
  bool Chance(int percent) { return Below(100) < percent; }
  template <typename List>
  List::value_type Pick(const List& list) {
    return list[Below(list.size())];
  }

  std::string NewLabel(std::string_view kind) { return absl::StrCat(kind, ++labels_); }

  void ListenBeforeExit(v1::Task& task) {
    v1::Callback& callback = NewCallback("beforeExit", task);
    AddStep(*callback.mutable_operations(), kMaxNesting - 1);
    // Or the loop would be revived for ever.
    for (int i = 1; i < callback.operations_size(); ++i) {
      callback.mutable_operations(i)->set_last_run(1);
    }
  }

  template <typename Arguments>
  v1::Callback& NewCallback(const std::string& label, Arguments& arguments) {
    arguments.set_callback(label);
    v1::Callback& callback = *program_.add_callbacks();
    callback.set_label(label);
    callback.add_operations()->set_log(label);
    return callback;
  }

  void Fill(v1::Callback& callback, int depth, bool may_throw) {
    Operations& operations = *callback.mutable_operations();
    while (depth < kMaxNesting && Chance(50)) AddStep(operations, depth + 1);
    if (may_throw && Chance(30)) {
      operations.Add()->set_throw_(callback.label());
    } else if (Chance(2)) {
      operations.Add()->set_exit(Below(4));
    }
  }

  void AddStep(Operations& operations, int depth) {
    const int roll = Below(100);
    if (roll < 14) {
      operations.Add()->set_busy_ms(Pick(kBusyTimes));
    } else if (roll < 34 && !handles_.empty()) {
      AddHandleCall(*operations.Add());
    } else if (callbacks_left_ > 0) {
      --callbacks_left_;
      AddScheduling(operations, depth);
    }
  }

  void AddHandleCall(v1::Operation& op) {
    const std::string handle = Pick(handles_);
    const int roll = Below(10);
    if (roll < 3) {
      op.set_cancel(handle);
    } else if (roll < 6) {
      op.set_unref(handle);
    } else if (roll < 7) {
      op.set_ref(handle);
    } else {
      op.set_refresh(handle);
      // A timer could otherwise revive itself for ever.
      op.set_last_run(1);
    }
  }

  void AddScheduling(Operations& operations, int depth) {
    v1::Operation& op = *operations.Add();
    const int roll = Below(100);
    if (roll < 36) {
      op.mutable_set_timeout()->set_delay_ms(Pick(kDelays));
      AddWithHandle("timeout", *op.mutable_set_timeout(), operations, depth);
    } else if (roll < 44) {
      AddInterval(op, depth);
    } else if (roll < 64) {
      AddWithHandle("immediate", *op.mutable_set_immediate(), operations, depth);
    } else if (roll < 76) {
      Fill(NewCallback(NewLabel("tick"), *op.mutable_next_tick()), depth, may_throw_);
    } else if (roll < 86) {
      // Node 8 and 10 have only promise jobs, in which a throw is a rejection.
      Fill(NewCallback(NewLabel("microtask"), *op.mutable_queue_microtask()), depth, false);
    } else if (roll < 96 || may_throw_) {
      Fill(NewCallback(NewLabel("io"), *op.mutable_start_io()), depth, may_throw_);
    } else {
      Fill(NewCallback(NewLabel("close"), *op.mutable_close_handle()), depth, false);
    }
  }

  template <typename Arguments>
  void AddWithHandle(std::string_view kind, Arguments& arguments, Operations& operations,
                     int depth) {
    const std::string label = handles_.emplace_back(NewLabel(kind));
    arguments.set_handle(label);
    Fill(NewCallback(label, arguments), depth, may_throw_);
    if (Chance(10)) operations.Add()->set_unref(label);
  }

  // Starts once at most, and clears itself on its second run before it can throw.
  void AddInterval(v1::Operation& op, int depth) {
    const std::string label = handles_.emplace_back(NewLabel("interval"));
    if (depth > 0) op.set_last_run(1);
    v1::Timer& timer = *op.mutable_set_interval();
    timer.set_delay_ms(Pick(kDelays));
    timer.set_handle(label);
    v1::Callback& callback = NewCallback(label, timer);
    v1::Operation& stop = *callback.add_operations();
    stop.set_cancel(label);
    stop.set_first_run(2);
    Fill(callback, depth + 1, may_throw_);
  }

  std::mt19937_64 random_;
  v1::Program program_;
  std::vector<std::string> handles_;
  int callbacks_left_ = 0;
  int labels_ = 0;
  bool may_throw_ = false;
};

}  // namespace

v1::Program GenerateProgram(uint64_t seed, uint64_t index) {
  return Generator(seed, index).Generate();
}

}  // namespace tickwise::conformance
