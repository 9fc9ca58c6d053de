// Carries out a program's operations on a page, and remembers the handles that they bind. A page's
// program and a hosted page call it, on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "engine/browser/browser_loop.h"
#include "engine/program/program.h"

namespace tickwise::engine {

class PageOpRunner {
 public:
  explicit PageOpRunner(BrowserLoop& loop) : loop_(loop) {}

  // Runs `op` once. Requires that a browser lacks nothing for it.
  Outcome Run(const Op& op, Site site);

  std::optional<OperationId> FindRequest(uint32_t handle) const;
  // Makes the number free for another use.
  void Unbind(uint32_t handle) { handles_.erase(handle); }

 private:
  struct Handle {
    // 0 is no timer's id.
    uint32_t timer = 0;
    std::optional<OperationId> request;
  };

  BrowserLoop& loop_;
  std::map<uint32_t, Handle> handles_;
};

}  // namespace tickwise::engine
