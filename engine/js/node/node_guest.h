// The Guest that runs a script as a Node process; lib/node/boot.js is its JavaScript half. A
// script's subject makes one for each run, and uses it on that thread alone.
#pragma once

#include <quickjs/quickjs.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/js/node/output_pipe.h"
#include "engine/js/node/test_log.h"
#include "engine/js/script_guest.h"
#include "engine/node/node_loop.h"

namespace tickwise::engine {

class NodeGuest final : public ScriptGuest {
 public:
  static const Realm::Platform kPlatform;

  // `realm` must be of kPlatform.
  NodeGuest(Realm& realm, Sources& sources, NodeLoop& loop);

  RunResult RunToEnd();

  // Of descriptor 1 or 2.
  OutputPipe& pipe(int fd) { return fd == 1 ? stdout_ : stderr_; }
  NodeLoop& node() const { return node_; }
  TestLog& test_log() { return test_log_; }

  std::string Label(CallbackKind kind, CallbackId id) const override;
  std::optional<Callback> Listener(CallbackKind kind) override;
  void OnTimerIdle(CallbackId id) override;
  void ReportFatalError() override;
  void AppendLiveTimes(std::vector<Time>& times) const override;
  std::optional<uint64_t> DigestState(std::span<const CallbackId> waiting) override;
  bool HasJobs() const override { return may_have_rejections_ || ScriptGuest::HasJobs(); }
  std::optional<Callback> NextRejectionEvent() override;

 private:
  JSValue Dispatch(const Event& event) override;
  void TrackRejection(JSValue promise, JSValue reason, bool handled) override;

  NodeLoop& node_;
  OutputPipe stdout_{"standard output"};
  OutputPipe stderr_{"standard error"};
  TestLog test_log_;
  bool may_have_rejections_ = false;
};

}  // namespace tickwise::engine
