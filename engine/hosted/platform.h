// Node's loop or a browser's, with the operations that a hosted loop runs on it. It hides the
// difference from HostedLoop, which alone calls it. Not thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "engine/loop/event_loop.h"
#include "engine/node/profile.h"
#include "engine/program/program.h"

namespace tickwise::engine {

class Platform {
 public:
  // A profile that has the browser's name gives a page. All four must outlive the result.
  static std::unique_ptr<Platform> Make(const NodeProfile& profile, World& world,
                                        Observer& observer, const RunLimits& limits);
  virtual ~Platform() = default;

  virtual EventLoop& loop() = 0;
  virtual size_t bytes() const = 0;

  // As NodeLoop's.
  virtual void PostExternal(CallbackId id) = 0;
  virtual void HoldOpen(bool held) = 0;
  virtual bool HasWork() const = 0;

  // As OpRunner's.
  virtual Outcome Run(const Op& op, Site site) = 0;
  virtual void Unbind(uint32_t handle) = 0;
  virtual std::optional<Callback> Listener(CallbackKind /*kind*/) const { return std::nullopt; }
  virtual void ReportFatalError() {}

  // Requires a handle that names I/O.
  virtual std::optional<OperationId> OperationOf(uint32_t handle) const = 0;
  // Whether the handle names a timer that an operation on it may have brought back to life.
  virtual std::optional<CallbackId> LiveTimerOf(uint32_t /*handle*/) const { return std::nullopt; }

  // How long a timer with this delay waits.
  virtual Millis Delay(double delay_ms) const = 0;
  // For a timer that may not be due simply one Delay after its start.
  virtual std::optional<Time> Deadline(uint32_t /*ticket*/) { return std::nullopt; }
};

}  // namespace tickwise::engine
