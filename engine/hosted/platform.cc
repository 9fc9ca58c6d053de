#include "engine/hosted/platform.h"

#include <cmath>
#include <variant>

#include "engine/browser/page_op_runner.h"
#include "engine/browser/profile.h"
#include "engine/program/op_runner.h"

namespace tickwise::engine {
namespace {

class NodePlatform final : public Platform {
 public:
  NodePlatform(const NodeProfile& profile, World& world, Observer& observer,
               const RunLimits& limits)
      : loop_(profile, world, observer, limits) {}

  EventLoop& loop() override { return loop_; }
  size_t bytes() const override { return sizeof(*this); }
  void PostExternal(CallbackId id) override { loop_.PostExternal(id); }
  void HoldOpen(bool held) override { loop_.HoldOpen(held); }
  bool HasWork() const override { return loop_.HasWork(); }
  Outcome Run(const Op& op, Site site) override { return ops_.Run(op, site); }
  void Unbind(uint32_t handle) override { ops_.Unbind(handle); }
  std::optional<Callback> Listener(CallbackKind kind) const override { return ops_.Listener(kind); }
  void ReportFatalError() override { ops_.ReportFatalError(); }

  std::optional<OperationId> OperationOf(uint32_t handle) const override {
    return std::get<IoId>(ops_.Find(handle)).operation;
  }

  std::optional<CallbackId> LiveTimerOf(uint32_t handle) const override {
    const OpRunner::Handle object = ops_.Find(handle);
    const TimerId* timer = std::get_if<TimerId>(&object);
    if (timer == nullptr || (*timer)->destroyed) return std::nullopt;
    return (*timer)->callback.id;
  }

  Millis Delay(double delay_ms) const override {
    const double delay = CoerceDelay(delay_ms);
    const bool cuts_fractions = loop_.profile().drains_between_callbacks;
    return Millis(static_cast<int64_t>(cuts_fractions ? delay : std::ceil(delay)));
  }

 private:
  NodeLoop loop_;
  OpRunner ops_{loop_};
};

class PagePlatform final : public Platform {
 public:
  PagePlatform(World& world, Observer& observer, const RunLimits& limits)
      : loop_(world, observer, limits) {}

  EventLoop& loop() override { return loop_; }
  size_t bytes() const override { return sizeof(*this); }
  void PostExternal(CallbackId id) override { loop_.PostExternal(id); }
  void HoldOpen(bool held) override { loop_.HoldOpen(held); }
  bool HasWork() const override { return loop_.HasWork(); }
  Outcome Run(const Op& op, Site site) override { return ops_.Run(op, site); }
  void Unbind(uint32_t handle) override { ops_.Unbind(handle); }
  std::optional<OperationId> OperationOf(uint32_t handle) const override {
    return ops_.FindRequest(handle);
  }
  Millis Delay(double delay_ms) const override { return PageDelay(delay_ms); }
  std::optional<Time> Deadline(uint32_t ticket) override { return loop_.timers().Deadline(ticket); }

 private:
  BrowserLoop loop_;
  PageOpRunner ops_{loop_};
};

}  // namespace

std::unique_ptr<Platform> Platform::Make(const NodeProfile& profile, World& world,
                                         Observer& observer, const RunLimits& limits) {
  if (profile.name == kBrowserProfile) {
    return std::make_unique<PagePlatform>(world, observer, limits);
  }
  return std::make_unique<NodePlatform>(profile, world, observer, limits);
}

}  // namespace tickwise::engine
