#include "engine/browser/page_program.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/browser/browser_loop.h"
#include "engine/browser/page_op_runner.h"
#include "engine/browser/profile.h"
#include "engine/program/program_subject.h"

namespace tickwise::engine {
namespace {

constexpr uint32_t kPageOpsBetweenChecks = 4096;

class PageProgramGuest final : public Guest {
 public:
  PageProgramGuest(const Program& program, const std::vector<Site>& first_sites, BrowserLoop& loop)
      : program_(program), first_sites_(first_sites), loop_(loop), runs_(first_sites.size()) {}

  Outcome Run(const Event& event) override {
    const CallbackId id = event.callback.id;
    const uint64_t run = ++runs_[id];
    const std::vector<Op>& ops = program_.callbacks[id].ops;
    for (Site index = 0; index < ops.size(); ++index) {
      const Op& op = ops[index];
      if (run < op.first_run || run > op.last_run) continue;
      for (uint32_t done = 0; done < op.repeat && !loop_.stopped(); ++done) {
        if (ops_.Run(op, first_sites_[id] + index) == Outcome::kThrew) return Outcome::kThrew;
        if (++ops_run_ % kPageOpsBetweenChecks == 0) loop_.CheckLimits();
      }
    }
    return Outcome::kReturned;
  }

  std::string Label(CallbackKind /*kind*/, CallbackId id) const override {
    return program_.callbacks[id].label;
  }
  std::optional<Callback> Listener(CallbackKind /*kind*/) override { return std::nullopt; }

 private:
  const Program& program_;
  const std::vector<Site>& first_sites_;
  BrowserLoop& loop_;
  std::vector<uint64_t> runs_;
  PageOpRunner ops_{loop_};
  uint32_t ops_run_ = 0;
};

RunResult RunInPage(const Program& program, const std::vector<Site>& first_sites, World& world,
                    Observer& observer, const RunLimits& limits) {
  BrowserLoop loop(world, observer, limits);
  PageProgramGuest guest(program, first_sites, loop);
  loop.Start(guest, /*main=*/0);
  return loop.RunToEnd();
}

}  // namespace

std::string_view LackedByBrowser(const Op& op) {
  switch (op.kind) {
    case Op::Kind::kSetImmediate:
      return "setImmediate";
    case Op::Kind::kNextTick:
      return "process.nextTick";
    case Op::Kind::kCloseHandle:
      return "handles to close";
    case Op::Kind::kRef:
      return "ref()";
    case Op::Kind::kUnref:
      return "unref()";
    case Op::Kind::kRefresh:
      return "refresh()";
    case Op::Kind::kExit:
      return "process.exit";
    case Op::Kind::kListen:
      return "process.on";
    case Op::Kind::kStartIo:
      if (op.io.kind == IoRequest::Kind::kReadFile) return "fs.readFile";
      if (op.io.kind == IoRequest::Kind::kPending) return "pending phase";
      return op.io.jobs > 1 ? "thread pool for several jobs" : "";
    default:
      return "";
  }
}

std::unique_ptr<Subject> MakePageProgramSubject(Program program) {
  return MakeProgramSubject(std::move(program), kBrowserProfile, RunInPage);
}

}  // namespace tickwise::engine
