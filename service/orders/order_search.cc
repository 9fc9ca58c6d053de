#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "base/text.h"
#include "engine/explore/check.h"
#include "engine/explore/explore.h"
#include "engine/explore/prove.h"
#include "service/convert/errors.h"
#include "service/convert/subject_reader.h"
#include "service/orders/call_timer.h"
#include "service/orders/failure_messages.h"
#include "service/orders/order_runner.h"
#include "service/orders/search_messages.h"

namespace tickwise::service {
namespace {

constexpr size_t kOrderBatchBytes = 64 << 10;
constexpr uint32_t kMochaTimeoutMs = 2000;

void WriteJudgement(const engine::Judgement& judgement, v1::CheckResponse& message) {
  using enum engine::Judgement::Verdict;
  message.set_verdict(judgement.verdict == kPossible     ? v1::VERDICT_POSSIBLE
                      : judgement.verdict == kImpossible ? v1::VERDICT_IMPOSSIBLE
                                                         : v1::VERDICT_UNKNOWN);
  message.set_reason(base::ToUtf8(judgement.reason));
  if (judgement.verdict == kPossible) Write(judgement.order, *message.mutable_order());
  message.set_matched_lines(judgement.matched_lines);
  CopyText(judgement.possible_next_lines, *message.mutable_possible_next_lines());
  for (const int code : judgement.possible_exit_codes) message.add_possible_exit_codes(code);
  CopyText(judgement.warnings, *message.mutable_warnings());
  message.set_paths(judgement.paths);
}

v1::ProofVerdict ToMessage(engine::ProofVerdict verdict) {
  using enum engine::ProofVerdict;
  if (verdict == kProved) return v1::PROOF_VERDICT_PROVED;
  if (verdict == kRefuted) return v1::PROOF_VERDICT_REFUTED;
  return verdict == kSkipped ? v1::PROOF_VERDICT_SKIPPED : v1::PROOF_VERDICT_UNKNOWN;
}

void WriteProof(const engine::Proof& proof, v1::ProveResponse& response) {
  response.set_verdict(ToMessage(proof.verdict));
  response.set_runner(service::ToMessage(proof.runner));
  service::Write(proof.search, *response.mutable_search());
  for (const engine::TestProof& test : proof.tests) {
    v1::TestProof& message = *response.add_tests();
    message.set_name(test.name);
    message.set_file(base::ToUtf8(test.location.file));
    message.set_line(test.location.line);
    message.set_verdict(ToMessage(test.verdict));
    message.set_reason(base::ToUtf8(test.reason));
    message.set_seen_to_pass(test.seen_to_pass);
    if (test.counterexample)
      service::Write(*test.counterexample, *message.mutable_counterexample());
  }
}

// Sets up what the searches share, and runs `search` with it.
template <typename Request, typename Search>
absl::Status WithSearch(const Request& request, const OrderCall& call, Search search) {
  absl::StatusOr<CallTimer> timer =
      CallTimer::Start("limits.time_limit_ms", request.limits().time_limit_ms(), call);
  RETURN_IF_ERROR(timer.status());
  ASSIGN_OR_RETURN(engine::SearchOptions options, ReadSearchOptions(request.limits(), call.limits));
  ASSIGN_OR_RETURN(const std::unique_ptr<engine::Subject> subject,
                   ReadSubject(request, call.limits));
  options.limits.interrupted = [&timer] { return timer->ShouldStop(); };
  const absl::Status status = search(*subject, options, *timer);
  return timer->cancelled() ? absl::CancelledError("the call was cancelled") : status;
}

absl::StatusOr<engine::Observation> ReadObservation(const v1::Observation& message) {
  if (!message.lines().empty() && !message.raw_lines().empty()) {
    return InvalidField("observed.raw_lines", "give lines or raw_lines, not both");
  }
  const auto& lines = message.lines().empty() ? message.raw_lines() : message.lines();
  if (std::ranges::any_of(lines, [](const auto& line) { return line.find('\n') != line.npos; })) {
    return InvalidField("observed.lines", "a line holds a line end; send each line by itself");
  }
  engine::Observation observation{.lines = {lines.begin(), lines.end()}};
  if (message.has_exit_code()) observation.exit_code = message.exit_code();
  return observation;
}

bool HasStrayBytes(const std::string& line) {
  return base::ToUtf8(line).find("\uFFFD") != std::string::npos;
}

// Why a line that cannot come next may still be a real Node's. Empty if it is not in doubt.
std::string_view DoubtOf(const std::string& line, const std::vector<std::string>& possible) {
  // Bytes that are not UTF-8 may have become U+FFFD on either side, which proves no difference.
  if (HasStrayBytes(line) && std::ranges::any_of(possible, HasStrayBytes)) {
    return "the output has bytes that are not UTF-8, which cannot be compared exactly";
  }
  // Node colours the values that it prints to a terminal, and the model never does.
  if (line.find("\x1b[") != std::string::npos) {
    return "the output has colour codes, which Node may have added; capture it through a pipe, and "
           "without FORCE_COLOR";
  }
  return "";
}

void DoubtMismatch(const engine::Observation& observed, engine::Judgement& judgement) {
  if (judgement.verdict != engine::Judgement::Verdict::kImpossible) return;
  if (judgement.matched_lines >= observed.lines.size()) return;
  const std::string_view doubt =
      DoubtOf(observed.lines[judgement.matched_lines], judgement.possible_next_lines);
  if (doubt.empty()) return;
  judgement.verdict = engine::Judgement::Verdict::kUnknown;
  judgement.reason = doubt;
}

}  // namespace

absl::Status LocalOrderRunner::Explore(const v1::ExploreRequest& request, const OrderCall& call,
                                       const Sink<v1::ExploreResponse>& sink) {
  return WithSearch(
      request, call,
      [&](engine::Subject& subject, engine::SearchOptions& options, CallTimer& timer) {
        v1::ExploreResponse response;
        size_t bytes = 0;
        const auto send = [&] {
          timer.Send(sink, response);
          bytes = 0;
        };
        if (call.flush != nullptr) *call.flush = send;
        options.on_progress = [&](const engine::SearchProgress& progress) {
          if (timer.ShouldStop() || !timer.MessageIsDue()) return;
          Write(progress, *response.mutable_progress());
          send();
        };
        const absl::StatusOr<engine::Exploration> exploration =
            engine::Explore(subject, options, [&](const engine::Order& order) {
              v1::Order& message = *response.add_orders();
              Write(order, message);
              bytes += message.ByteSizeLong();
              if (bytes >= kOrderBatchBytes) send();
            });
        RETURN_IF_ERROR(exploration.status());
        Write(*exploration, *response.mutable_result());
        send();
        return absl::OkStatus();
      });
}

absl::StatusOr<v1::CheckResponse> LocalOrderRunner::Check(const v1::CheckRequest& request,
                                                          const OrderCall& call) {
  ASSIGN_OR_RETURN(const engine::Observation observed, ReadObservation(request.observed()));
  v1::CheckResponse response;
  RETURN_IF_ERROR(WithSearch(
      request, call,
      [&](engine::Subject& subject, const engine::SearchOptions& options, CallTimer&) {
        ASSIGN_OR_RETURN(engine::Judgement judgement, engine::Check(subject, observed, options));
        DoubtMismatch(observed, judgement);
        WriteJudgement(judgement, response);
        return absl::OkStatus();
      }));
  return response;
}

absl::StatusOr<v1::ProveResponse> LocalOrderRunner::Prove(const v1::ProveRequest& request,
                                                          const OrderCall& call) {
  if (request.profile() == "browser") {
    return InvalidField("profile", "a page has no exit code to fail with; give one of Node's");
  }
  const engine::Millis mocha_timeout(request.has_mocha_timeout_ms() ? request.mocha_timeout_ms()
                                                                    : kMochaTimeoutMs);
  if (mocha_timeout.count() >= std::numeric_limits<int32_t>::max()) {
    return InvalidField("mocha_timeout_ms", "it is too large; 0 means no limit");
  }
  v1::ProveResponse response;
  RETURN_IF_ERROR(WithSearch(
      request, call,
      [&](engine::Subject& subject, const engine::SearchOptions& options, CallTimer&) {
        ASSIGN_OR_RETURN(const engine::Proof proof, engine::Prove(subject, options, mocha_timeout));
        WriteProof(proof, response);
        return absl::OkStatus();
      }));
  return response;
}

}  // namespace tickwise::service
