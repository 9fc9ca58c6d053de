// Carries out a program's operations on a Node loop, and remembers the handles and listeners that
// they bind. ProgramGuest and HostedLoop call it, on the thread that drives the loop.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/node/node_loop.h"
#include "engine/program/program.h"

namespace tickwise::engine {

class OpRunner {
 public:
  using Handle = std::variant<std::monostate, TimerId, ImmediateId, IoId>;

  explicit OpRunner(NodeLoop& loop) : loop_(loop) {}

  // Runs `op` as many times as it repeats, whatever its first and last run. Any outcome but
  // kReturned ends the callback.
  Outcome Run(const Op& op, Site site);

  Handle Find(uint32_t handle) const;
  // Makes the number free for another use.
  void Unbind(uint32_t handle);
  std::optional<Callback> Listener(CallbackKind kind) const;
  // Prints the last thrown error.
  void ReportFatalError();

 private:
  Outcome RunOnce(const Op& op, Site site);
  void Bind(uint32_t handle, const Handle& object);
  void Drop(const Handle& object);
  void Update(Op::Kind kind, Handle object, Site site);

  NodeLoop& loop_;
  std::vector<Handle> handles_;
  std::vector<std::pair<CallbackKind, Callback>> listeners_;
  std::string error_;
  std::string line_;
  uint32_t ops_run_ = 0;
};

}  // namespace tickwise::engine
