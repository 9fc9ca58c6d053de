// The Guest that runs the callbacks of a program on a Node loop. A program's subject makes one for
// each run, and the loop's driver calls it on the same thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/guest.h"
#include "engine/node/node_loop.h"
#include "engine/program/op_runner.h"
#include "engine/program/program.h"

namespace tickwise::engine {

class ProgramGuest final : public Guest {
 public:
  // `first_sites` has the site of each callback's first operation. Both must outlive the guest.
  ProgramGuest(const Program& program, const std::vector<Site>& first_sites, NodeLoop& loop);

  Outcome Run(const Event& event) override;
  std::string Label(CallbackKind kind, CallbackId id) const override;
  std::optional<Callback> Listener(CallbackKind kind) override { return ops_.Listener(kind); }
  void ReportFatalError() override { ops_.ReportFatalError(); }

 private:
  const Program& program_;
  const std::vector<Site>& first_sites_;
  NodeLoop& loop_;
  OpRunner ops_;
  std::vector<uint64_t> runs_;
};

}  // namespace tickwise::engine
