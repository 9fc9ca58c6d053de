#include "engine/browser/page_program.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "engine/browser/browser_loop.h"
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
        Perform(op, first_sites_[id] + index);
        if (op.kind == Op::Kind::kThrow) return Outcome::kThrew;
        if (++ops_run_ % kPageOpsBetweenChecks == 0 || op.kind == Op::Kind::kBusy) {
          loop_.CheckLimits();
        }
      }
    }
    return Outcome::kReturned;
  }

  std::string Label(CallbackKind /*kind*/, CallbackId id) const override {
    return program_.callbacks[id].label;
  }
  std::optional<Callback> Listener(CallbackKind /*kind*/) override { return std::nullopt; }

 private:
  void Perform(const Op& op, Site site) {
    switch (op.kind) {
      case Op::Kind::kLog:
        loop_.Write(Stream::kStdout, op.text + "\n");
        break;
      case Op::Kind::kSetTimeout:
      case Op::Kind::kSetInterval:
        timers_[op.handle] =
            loop_.timers().Start(op.delay_ms, op.kind == Op::Kind::kSetInterval, op.callback, site);
        break;
      case Op::Kind::kQueueMicrotask:
        loop_.QueueMicrotask(op.callback, site);
        break;
      case Op::Kind::kStartIo:
        timers_.erase(op.handle);
        loop_.StartRequest(op.io.latency.value_or(Micros(0)), op.callback, site);
        break;
      case Op::Kind::kCancel:
        loop_.timers().Clear(timers_[op.handle]);
        break;
      case Op::Kind::kBusy:
        loop_.world().Busy(op.duration);
        break;
      case Op::Kind::kThrow:
        loop_.Write(Stream::kStderr, absl::StrCat("Uncaught Error: ", op.text, "\n"));
        break;
      default:
        LOG(FATAL) << "a browser has no " << LackedByBrowser(op);
    }
  }

  const Program& program_;
  const std::vector<Site>& first_sites_;
  BrowserLoop& loop_;
  std::vector<uint64_t> runs_;
  // By handle; 0 is no timer's id.
  std::map<uint32_t, uint32_t> timers_;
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
