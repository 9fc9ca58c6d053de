#include "service/workers/core_sharing.h"

#include <sched.h>

#include <algorithm>
#include <csignal>
#include <thread>
#include <tuple>
#include <utility>

namespace tickwise::service {
namespace {

constexpr std::chrono::milliseconds kTurn{10};
constexpr size_t kPollsPerTurn = 4;
constexpr size_t kMaxTurnsBetweenPolls = 15;
// Enough to start a worker and run a small script.
constexpr std::chrono::milliseconds kFreshFor{250};

size_t UsableCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace

CoreSharing::CoreSharing(size_t cores) : cores_(cores == 0 ? UsableCores() : cores) {}

CoreSharing::Claim::Claim(CoreSharing& sharing, const std::string& identity, pid_t worker)
    : sharing_(sharing), identity_(identity), worker_(worker) {
  const absl::MutexLock lock(sharing_.mutex_);
  sharing_.Charge();
  place_in_line_ = ++sharing_.end_of_line_;
  team_ = &sharing_.teams_[identity_];
  if (team_->claims++ == 0) team_->place_in_line.fill(place_in_line_);
  sharing_.claims_.push_back(this);
  sharing_.Deal();
}

bool CoreSharing::Claim::has_core() const {
  const absl::MutexLock lock(sharing_.mutex_);
  return running_;
}

bool CoreSharing::Claim::is_one_of_a_crowd() const {
  const absl::MutexLock lock(sharing_.mutex_);
  return team_ != nullptr && team_->claims > sharing_.cores_;
}

absl::Duration CoreSharing::Claim::Poll() {
  sharing_.RotateIfDue();
  const absl::MutexLock lock(sharing_.mutex_);
  // The more claims wait, the less often each asks, or their asking would itself take a core.
  const size_t turns = running_ ? 1 : sharing_.claims_.size() / kPollsPerTurn;
  return absl::FromChrono(kTurn) * std::clamp<size_t>(turns, 1, kMaxTurnsBetweenPolls);
}

bool CoreSharing::Claim::AwaitCore() {
  const absl::Duration patience = Poll();
  const absl::MutexLock lock(sharing_.mutex_);
  return sharing_.mutex_.AwaitWithTimeout(absl::Condition(&running_), patience);
}

void CoreSharing::Claim::Hurry() {
  if (std::exchange(hurried_, true)) return;
  const absl::MutexLock lock(sharing_.mutex_);
  sharing_.Charge();
  used_ = {};
  sharing_.Deal();
}

void CoreSharing::Claim::Release() {
  const absl::MutexLock lock(sharing_.mutex_);
  if (team_ == nullptr) return;
  sharing_.Charge();
  SetRunning(*this, true);
  std::erase(sharing_.claims_, this);
  if (--std::exchange(team_, nullptr)->claims == 0) sharing_.teams_.erase(identity_);
  sharing_.Deal();
}

CoreSharing::Lane CoreSharing::LaneOf(const Claim& claim) {
  return claim.used_ < kFreshFor ? kFresh : kLong;
}

void CoreSharing::SetRunning(Claim& claim, bool running) {
  if (std::exchange(claim.running_, running) == running || claim.worker_ == 0) return;
  kill(claim.worker_, running ? SIGCONT : SIGSTOP);
}

void CoreSharing::RotateIfDue() {
  const Clock::time_point now = Clock::now();
  Clock::time_point due = next_rotation_;
  if (now < due || !next_rotation_.compare_exchange_strong(due, now + kTurn)) return;
  const absl::MutexLock lock(mutex_);
  Charge();
  // In their present order, so that those who shared a turn do not keep their places.
  std::ranges::sort(claims_, {}, &Claim::place_in_line_);
  for (Claim* claim : claims_) {
    if (!claim->running_) continue;
    claim->place_in_line_ = ++end_of_line_;
    claim->team_->place_in_line.at(LaneOf(*claim)) = end_of_line_;
  }
  Deal();
}

void CoreSharing::Charge() {
  const Clock::time_point now = Clock::now();
  const Clock::duration passed = now - std::exchange(charged_until_, now);
  for (Claim* claim : claims_) {
    if (claim->running_) claim->used_ += passed;
  }
}

void CoreSharing::Deal() {
  Deal(kFresh);
  Deal(kLong);
}

void CoreSharing::Deal(Lane lane) {
  std::vector<Claim*> waiting;
  for (Claim* claim : claims_) {
    claim->team_->seats = 0;
    if (LaneOf(*claim) == lane) waiting.push_back(claim);
  }
  const auto rank = [lane](const Claim* claim) {
    // Of one identity's fresh calls, those that have had the least go first.
    const int64_t turns = lane == kFresh ? claim->used_ / kTurn : 0;
    return std::tuple(claim->idle_.load(), claim->team_->seats, claim->team_->place_in_line[lane],
                      turns, claim->place_in_line_);
  };
  for (size_t seat = 0; seat < cores_ && !waiting.empty(); ++seat) {
    const bool all_fit = waiting.size() <= cores_ - seat;
    const auto next = all_fit ? waiting.end() - 1 : std::ranges::min_element(waiting, {}, rank);
    SetRunning(**next, true);
    ++(*next)->team_->seats;
    waiting.erase(next);
  }
  for (Claim* claim : waiting) SetRunning(*claim, false);
}

}  // namespace tickwise::service
