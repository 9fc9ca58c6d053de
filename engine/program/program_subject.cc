#include "engine/program/program_subject.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/node/node_loop.h"
#include "engine/program/program_guest.h"

namespace tickwise::engine {

std::string_view SchedulingName(Op::Kind kind) {
  switch (kind) {
    case Op::Kind::kSetTimeout:
      return "set_timeout";
    case Op::Kind::kSetInterval:
      return "set_interval";
    case Op::Kind::kSetImmediate:
      return "set_immediate";
    case Op::Kind::kNextTick:
      return "next_tick";
    case Op::Kind::kQueueMicrotask:
      return "queue_microtask";
    case Op::Kind::kStartIo:
      return "start_io";
    case Op::Kind::kCloseHandle:
      return "close_handle";
    default:
      return "";
  }
}

namespace {

class ProgramSubject final : public Subject {
 public:
  ProgramSubject(Program program, std::string_view profile_name, ProgramRunner run)
      : program_(std::move(program)), profile_name_(profile_name), run_(std::move(run)) {
    Site next = kNoSite + 1;
    for (const ProgramCallback& callback : program_.callbacks) {
      first_sites_.push_back(next);
      next += callback.ops.size();
    }
  }

  RunResult Run(World& world, Observer& observer, const RunLimits& limits) override {
    return run_(program_, first_sites_, world, observer, limits);
  }

  SourceLocation Locate(Site site) const override {
    const size_t index = std::ranges::upper_bound(first_sites_, site) - first_sites_.begin() - 1;
    const ProgramCallback& callback = program_.callbacks[index];
    const Site position = site - first_sites_[index];
    const Op& op = callback.ops[position];
    const std::string_view name = SchedulingName(op.kind);
    SourceLocation location;
    location.phrase = name.empty()
                          ? absl::StrCat("operation ", position + 1, " of \"", callback.label, "\"")
                          : absl::StrCat(name, " \"", program_.callbacks[op.callback].label, "\"");
    return location;
  }

  std::string_view profile_name() const override { return profile_name_; }

  uint32_t Fingerprint() const override {
    std::string text;
    for (const ProgramCallback& callback : program_.callbacks) {
      for (const Op& op : callback.ops) {
        absl::StrAppendFormat(&text, "%d %d:%s %d %d %a %d %d %d %d %d %d %d %d %d;",
                              static_cast<int>(op.kind), op.text.size(), op.text, op.callback,
                              op.handle, op.delay_ms, static_cast<int>(op.io.kind), op.io.jobs,
                              op.io.latency.value_or(Micros(-1)).count(), op.duration.count(),
                              op.exit_code, static_cast<int>(op.event), op.repeat, op.first_run,
                              op.last_run);
      }
      text += '\n';
    }
    return static_cast<uint32_t>(absl::ComputeCrc32c(text));
  }

 private:
  Program program_;
  std::string_view profile_name_;
  ProgramRunner run_;
  std::vector<Site> first_sites_;
};

}  // namespace

std::unique_ptr<Subject> MakeProgramSubject(Program program, const NodeProfile& profile) {
  const auto run = [&profile](const Program& linked, const std::vector<Site>& first_sites,
                              World& world, Observer& observer, const RunLimits& limits) {
    NodeLoop loop(profile, world, observer, limits);
    ProgramGuest guest(linked, first_sites, loop);
    loop.Start(guest, /*main=*/0);
    return loop.RunToEnd();
  };
  return MakeProgramSubject(std::move(program), profile.name, run);
}

std::unique_ptr<Subject> MakeProgramSubject(Program program, std::string_view profile_name,
                                            ProgramRunner run) {
  return std::make_unique<ProgramSubject>(std::move(program), profile_name, std::move(run));
}

}  // namespace tickwise::engine
