// Keeps count of how full the pipe of standard output or standard error can be, if its reader is
// slow. lib/node/stdio.js reports each write through NodeGuest, on the thread of the run.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/world/world.h"

namespace tickwise::engine {

class OutputPipe {
 public:
  // `name` is for messages.
  explicit OutputPipe(std::string_view name) : name_(name) {}

  // Counts a write. If it is the first that a pipe which nobody reads cannot take whole, returns
  // how many of its bytes fit.
  std::optional<int64_t> Count(int64_t size);
  int64_t bytes() const { return bytes_; }

  // The script is at a point where a full pipe would show. A search tries only the pipe that nobody
  // reads, so this notes a gap if a reader of another pace could have let it fill.
  void Doubt(World& world) const;

 private:
  std::string_view name_;
  int64_t bytes_ = 0;
  int64_t writes_ = 0;
  int64_t pages_ = 0;
  int64_t room_in_page_ = 0;
};

}  // namespace tickwise::engine
