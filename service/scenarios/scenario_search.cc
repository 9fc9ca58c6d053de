#include "service/scenarios/scenario_search.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "service/convert/subject_reader.h"
#include "service/orders/call_timer.h"
#include "service/orders/search_messages.h"
#include "service/scenarios/scenario_subject.h"

namespace tickwise::service {
namespace {

constexpr size_t kScenarioOrderBatchBytes = 64 << 10;
constexpr size_t kMaxErrorBytes = 64 << 10;
// Of the memory for hosted loops.
constexpr uint64_t kSharesOfMemory = 8;

class ScenarioSearch {
 public:
  ScenarioSearch(const ScenarioStream& stream, const Limits& limits, CallTimer& timer,
                 LoopMemory& memory)
      : stream_(stream), limits_(limits), timer_(timer), memory_(memory), share_(memory) {}

  absl::Status Run(const v1::LoopSearch& search) {
    ASSIGN_OR_RETURN(const engine::NodeProfile* profile, ReadProfile(search.profile()));
    ASSIGN_OR_RETURN(engine::SearchOptions options, ReadSearchOptions(search.limits(), limits_));
    ScenarioSubject subject(*profile, search.limits().ignore_clock_values(),
                            [this](Steps steps) { return Ask(std::move(steps)); });
    options.limits.interrupted = [&] {
      return !subject.status().ok() || IsOutOfMemory(subject.bytes()) || timer_.ShouldStop();
    };
    options.on_progress = [this](const engine::SearchProgress& progress) {
      if (!timer_.MessageIsDue()) return;
      Write(progress, *response_.mutable_progress());
      Send();
    };

    absl::StatusOr<engine::Exploration> exploration =
        engine::Explore(subject, options, [&](engine::Order order) {
          const v1::CallbackResult* failure = subject.TakeFailure(order);
          if (subject.status().ok()) Add(failure, order);
        });
    RETURN_IF_ERROR(subject.status());
    if (timer_.cancelled()) return Gone();
    RETURN_IF_ERROR(exploration.status());
    Reword(exploration->causes);
    Write(*exploration, *response_.mutable_result());
    Send();
    return absl::OkStatus();
  }

 private:
  static absl::Status Gone() { return absl::CancelledError("the call was cancelled"); }

  absl::StatusOr<StepResults> Ask(Steps steps) {
    if (timer_.cancelled()) return Gone();
    *response_.mutable_steps() = std::move(steps);
    // Not through the timer, which would put off the next report of progress.
    if (!stream_.send(response_)) return Gone();
    response_.Clear();
    order_bytes_ = 0;
    ASSIGN_OR_RETURN(v1::ExploreLoopRequest request, stream_.receive());
    if (request.has_search()) return InvalidField("search", "is only for the first message");
    return std::move(*request.mutable_results());
  }

  void Send() {
    timer_.Send(stream_.send, response_);
    order_bytes_ = 0;
  }

  void Add(const v1::CallbackResult* failure, const engine::Order& order) {
    v1::ScenarioOrder& message = *response_.add_orders();
    Write(order, *message.mutable_order());
    if (failure != nullptr) {
      message.set_error(base::ToUtf8(failure->error(), kMaxErrorBytes));
      message.set_traceback(base::ToUtf8(failure->traceback(), kMaxErrorBytes));
    }
    order_bytes_ += message.ByteSizeLong();
    if (order_bytes_ >= kScenarioOrderBatchBytes) Send();
  }

  bool IsOutOfMemory(size_t bytes) {
    share_.Set(bytes);
    if (!spent_flag_.empty()) return true;
    if (const absl::Status room = memory_.Admit(0); !room.ok()) {
      spent_flag_ = std::string(room.GetPayload(kLimitPayload).value_or(absl::Cord()));
    } else if (bytes > limits_.max_loop_memory_bytes / kSharesOfMemory) {
      spent_flag_ = "max-loop-memory-bytes";
    }
    return !spent_flag_.empty();
  }

  // The engine speaks of scripts, and takes any interruption for the time limit.
  void Reword(std::vector<std::string>& causes) const {
    for (std::string& cause : causes) {
      absl::StrReplaceAll({{"the script reads the clock on", "the scenario reads the clock in"}},
                          &cause);
      if (!spent_flag_.empty() && absl::EndsWith(cause, "time limit")) {
        cause = "the search used up its share of the server's --" + spent_flag_;
      }
    }
  }

  const ScenarioStream& stream_;
  const Limits& limits_;
  CallTimer& timer_;
  LoopMemory& memory_;
  LoopMemory::Share share_;
  v1::ExploreLoopResponse response_;
  size_t order_bytes_ = 0;
  // The limit on memory that ended the search, if one did.
  std::string spent_flag_;
};

}  // namespace

absl::Status ExploreScenario(const ScenarioStream& stream, const OrderCall& call,
                             LoopMemory& memory) {
  ASSIGN_OR_RETURN(const v1::ExploreLoopRequest first, stream.receive());
  if (!first.has_search()) return InvalidField("search", "is required in the first message");
  if (!first.results().empty()) return InvalidField("results", "no step has been sent yet");
  RETURN_IF_ERROR(memory.Admit(0));
  ASSIGN_OR_RETURN(
      CallTimer timer,
      CallTimer::Start("limits.time_limit_ms", first.search().limits().time_limit_ms(), call));
  return ScenarioSearch(stream, call.limits, timer, memory).Run(first.search());
}

}  // namespace tickwise::service
