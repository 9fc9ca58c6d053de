#include "tests/service/random_program.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace tickwise::service {
namespace {

constexpr uint32_t kCallbacks = 4;
constexpr uint32_t kHandles = 3;

std::string AnyHandle(const Pick& pick) { return absl::StrCat("h", pick(kHandles)); }

template <typename Call>
Call& Aim(const Pick& pick, Call* call, bool may_bind = false) {
  call->set_callback(absl::StrCat("c", pick(kCallbacks)));
  if (may_bind && pick(4) != 0) call->set_handle(AnyHandle(pick));
  return *call;
}

void AddRare(const Pick& pick, v1::Operation& operation) {
  switch (pick(8)) {
    case 0:
      operation.set_throw_("boom");
      break;
    case 1:
      operation.set_exit(7);
      break;
    case 2:
      Aim(pick, operation.mutable_on_before_exit());
      break;
    case 3:
      Aim(pick, operation.mutable_on_exit());
      break;
    case 4:
      Aim(pick, operation.mutable_close_handle());
      break;
    default:
      Aim(pick, operation.mutable_on_uncaught_exception());
  }
}

}  // namespace

v1::Operation RandomOperation(const Pick& pick, bool with_refresh) {
  v1::Operation operation;
  switch (pick(with_refresh ? 14 : 12)) {
    case 0:
    case 1:
      Aim(pick, operation.mutable_set_timeout(), true).set_delay_ms(pick(4));
      break;
    case 2:
      Aim(pick, operation.mutable_set_interval(), true).set_delay_ms(pick(4));
      break;
    case 3:
      Aim(pick, operation.mutable_set_immediate(), true);
      break;
    case 4:
      Aim(pick, operation.mutable_next_tick());
      break;
    case 5:
      Aim(pick, operation.mutable_queue_microtask());
      break;
    case 6:
      Aim(pick, operation.mutable_start_io(), true).set_kind(static_cast<v1::IoKind>(pick(5)));
      break;
    case 7:
      operation.set_cancel(AnyHandle(pick));
      break;
    case 8:
      operation.set_unref(AnyHandle(pick));
      break;
    case 9:
      operation.set_ref(AnyHandle(pick));
      break;
    case 10:
      operation.set_busy_ms(pick(3));
      break;
    case 11:
      AddRare(pick, operation);
      break;
    default:
      operation.set_refresh(AnyHandle(pick));
  }
  return operation;
}

v1::Program RandomProgram(const Pick& pick, bool with_refresh) {
  v1::Program program;
  for (uint32_t left = 1 + pick(6); left > 0; --left) {
    *program.add_main() = RandomOperation(pick, with_refresh);
  }
  for (uint32_t index = 0; index < kCallbacks; ++index) {
    v1::Callback& callback = *program.add_callbacks();
    callback.set_label(absl::StrCat("c", index));
    callback.add_operations()->set_log(callback.label());
    for (uint32_t left = pick(5); left > 0; --left) {
      v1::Operation& operation = *callback.add_operations() = RandomOperation(pick, with_refresh);
      operation.set_first_run(1 + pick(2));
      operation.set_last_run(operation.first_run() + pick(3));
    }
  }
  // A program must bind each handle that it uses.
  v1::Callback& unused = *program.add_callbacks();
  unused.set_label("unused");
  for (uint32_t index = 0; index < kHandles; ++index) {
    unused.add_operations()->mutable_set_timeout()->set_handle(absl::StrCat("h", index));
  }
  return program;
}

}  // namespace tickwise::service
