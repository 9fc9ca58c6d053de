// What a hosted loop has yet to run, as HostedLoop::ListPending gives it to the service. Plain
// data, whose text points into the loop and so needs the loop's lock.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/loop/event.h"

namespace tickwise::engine {

struct Pending {
  std::string_view label;
  CallbackKind kind = CallbackKind::kMain;
  // Empty if it has none.
  std::string_view handle;
  std::optional<Micros> due;
  bool is_unrefed = false;
  bool awaits_completion = false;
  // The call that schedules it has yet to be carried out.
  bool awaits_advance = false;
  // Lower for what was scheduled earlier.
  uint64_t age = 0;
};

struct PendingList {
  // Those without a due time first, then by that time; and otherwise by age.
  std::vector<Pending> first;
  uint64_t omitted = 0;
};

}  // namespace tickwise::engine
