// The part of HostedLoop that takes calls from outside.

#include <utility>

#include "absl/log/check.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/browser/profile.h"
#include "engine/hosted/hosted_loop.h"

namespace tickwise::engine {
namespace {

constexpr size_t kMaxEarlyCompletions = 100'000;

Batch BatchAbout(std::string_view name, std::vector<Op> ops = {}) {
  return {.program = {{{.ops = std::move(ops)}}},
          .origins = {Batch::Origin::kPrivate},
          .handles = {std::string(name)}};
}

absl::Status UnknownHandle(std::string_view name) {
  return absl::NotFoundError(absl::StrCat("the loop has no handle \"", absl::Utf8SafeCEscape(name),
                                          "\": it was never bound, or it finished long ago"));
}

}  // namespace

absl::Status HostedLoop::CheckHandles(const Batch& batch, bool only_refresh) const {
  std::vector<bool> bound(batch.handles.size());
  for (const ProgramCallback& callback : batch.program.callbacks) {
    for (const Op& op : callback.ops) {
      if (BindsHandle(op)) bound[op.handle] = true;
    }
  }
  for (const Op& op : batch.program.callbacks[0].ops) {
    if (only_refresh ? op.kind != Op::Kind::kRefresh : !UsesHandle(op)) continue;
    const std::string& name = batch.handles[op.handle];
    if (!bound[op.handle] && !store_.handles().Find(name)) return UnknownHandle(name);
  }
  return absl::OkStatus();
}

absl::Status HostedLoop::Submit(Batch batch) {
  RETURN_IF_ERROR(CheckHandles(batch, /*only_refresh=*/false));
  Gather({store_.Load(std::move(batch))});
  return absl::OkStatus();
}

absl::Status HostedLoop::Cancel(std::string_view name) {
  const std::optional<uint32_t> handle = store_.handles().Find(name);
  if (!handle) return UnknownHandle(name);
  if (store_.handles()[*handle].waiting_calls > 0) {
    return Submit(BatchAbout(name, {{.kind = Op::Kind::kCancel, .handle = 0}}));
  }
  if (setup_.history != nullptr) {
    // To a page it makes no difference whether the last callback had done it.
    const bool in_poll = waits_in_poll_ && profile().name != kBrowserProfile;
    setup_.history->AddCancel(store_.handles()[*handle].callback, in_poll);
  }
  platform_->Run({.kind = Op::Kind::kCancel, .handle = *handle}, kNoSite);
  return absl::OkStatus();
}

absl::Status HostedLoop::CompleteIo(std::string_view name) {
  const std::optional<uint32_t> handle = store_.handles().Find(name);
  if (handle && store_.handles()[*handle].waiting_calls > 0) {
    if (std::exchange(store_.handles()[*handle].waiting_io, false)) {
      Gather({.loaded = store_.Load(BatchAbout(name)), .completes_io = true});
      return absl::OkStatus();
    }
  } else if (handle && CompleteNow(*handle)) {
    return absl::OkStatus();
  }
  // Real I/O can finish before the result of the callback that started it has arrived.
  if (due_client_callback() != nullptr && early_completions_.size() < kMaxEarlyCompletions) {
    early_completions_.push_back(store_.Load(BatchAbout(name)));
    return absl::OkStatus();
  }
  if (!handle) return UnknownHandle(name);
  return absl::FailedPreconditionError(absl::StrCat("the handle \"", absl::Utf8SafeCEscape(name),
                                                    "\" is not I/O that waits for the client"));
}

bool HostedLoop::CompleteNow(uint32_t handle) {
  CallbackStore::Scheduled* io = store_.Find(store_.handles()[handle].callback);
  if (io == nullptr || !std::exchange(io->awaits_completion, false)) return false;
  const std::optional<OperationId> operation = platform_->OperationOf(handle);
  CHECK(operation.has_value());
  if (virtual_world() != nullptr) virtual_world()->Complete(*operation);
  return true;
}

void HostedLoop::Gather(Call call) {
  if (!std::exchange(gathering_, true)) {
    calls_.Push({});
    platform_->PostExternal(kCalls);
    if (setup_.history != nullptr) setup_.history->AddArrival();
  }
  CountWaiting(*call.loaded, +1);
  calls_[calls_.size() - 1].push_back(std::move(call));
}

void HostedLoop::CountWaiting(const LoadedBatch& loaded, int change) {
  waiting_callbacks_ += change * static_cast<int64_t>(CountScheduled(loaded.batch));
  for (const Op& op : loaded.batch.program.callbacks[0].ops) {
    if (!BindsHandle(op)) continue;
    HandleTable::Binding& binding = store_.handles()[loaded.handles[op.handle]];
    binding.waiting_calls += change;
    if (change > 0) binding.waiting_io = op.kind == Op::Kind::kStartIo && !op.io.latency;
  }
}

}  // namespace tickwise::engine
