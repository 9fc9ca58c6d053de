#include "conformance/testees/model.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "clients/cpp/files/subject_file.h"

namespace tickwise::conformance {
namespace {

// An endless case should end as an error long before its events fill the memory.
constexpr uint64_t kMaxCaseCallbacks = 200'000;

}  // namespace

template <typename Request>
Request Model::RequestFor(const Case& entry) const {
  Request request;
  files::SetSubject(entry.subject, request);
  request.set_profile(service_profile());
  return request;
}

absl::StatusOr<v1::RunResponse> Model::Run(const Case& entry) const {
  auto request = RequestFor<v1::RunRequest>(entry);
  request.set_include_events(true);
  request.set_max_callbacks(kMaxCaseCallbacks);
  return client_.Run(request);
}

absl::StatusOr<v1::ExploreResponse> Model::Explore(const Case& entry, uint64_t max_orders) const {
  auto request = RequestFor<v1::ExploreRequest>(entry);
  request.mutable_limits()->set_max_orders(max_orders);
  return client_.Explore(request);
}

absl::StatusOr<v1::CheckResponse> Model::Check(const Case& entry, const Order& order) const {
  auto request = RequestFor<v1::CheckRequest>(entry);
  v1::Observation& observed = *request.mutable_observed();
  observed.mutable_raw_lines()->Add(order.lines.begin(), order.lines.end());
  observed.set_exit_code(order.exit_code);
  return client_.Check(request);
}

Finding Model::Judge(const Case& entry, const Expectation& expectation,
                     const Sighting& sighting) const {
  if (std::ranges::count(expectation.orders, sighting.order) > 0) return {};
  Departure departure = FindDeparture(sighting.order, expectation.orders);
  const bool is_sampled = expectation.schedules > 0;
  bool is_proven = !is_sampled;
  if (expectation.partial) {
    const absl::StatusOr<v1::CheckResponse> check = Check(entry, sighting.order);
    if (!check.ok() && (!is_sampled || !absl::IsUnimplemented(check.status()))) {
      return FindingOf(check.status(), "Check");
    }
    if (check.ok() && check->verdict() == v1::VERDICT_POSSIBLE) return {};
    if (check.ok() && check->verdict() == v1::VERDICT_IMPOSSIBLE && check->warnings().empty()) {
      is_proven = true;
      departure = {check->matched_lines(),
                   {check->possible_next_lines().begin(), check->possible_next_lines().end()},
                   {check->possible_exit_codes().begin(), check->possible_exit_codes().end()}};
    } else if (!is_sampled) {
      return {CaseStatus::kSkip,
              absl::StrCat("cannot judge ", Summarize(sighting.order), ": ",
                           check->warnings().empty() ? check->reason() : check->warnings(0))};
    }
  }
  Finding finding{CaseStatus::kFail,
                  is_proven ? DescribeDeparture(sighting, departure)
                            : DescribeUnseen(sighting, departure, expectation.schedules),
                  SideBySide(sighting, expectation.orders)};
  if (!expectation.orders.empty()) {
    finding.comparison =
        Comparison{ClosestOrder(sighting.order, expectation.orders), sighting.order};
  }
  return finding;
}

Finding FindingOf(const absl::Status& status, const std::string& call) {
  return {absl::IsUnimplemented(status) ? CaseStatus::kSkip : CaseStatus::kError,
          absl::StrCat(call, ": ",
                       status.message().empty() ? absl::StatusCodeToString(status.code())
                                                : status.message())};
}

}  // namespace tickwise::conformance
