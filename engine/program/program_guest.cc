#include "engine/program/program_guest.h"

namespace tickwise::engine {

ProgramGuest::ProgramGuest(const Program& program, const std::vector<Site>& first_sites,
                           NodeLoop& loop)
    : program_(program),
      first_sites_(first_sites),
      loop_(loop),
      ops_(loop),
      runs_(program.callbacks.size()) {}

Outcome ProgramGuest::Run(const Event& event) {
  const CallbackId id = event.callback.id;
  const uint64_t run = ++runs_[id];
  Site site = first_sites_[id];
  for (const Op& op : program_.callbacks[id].ops) {
    if (op.first_run <= run && run <= op.last_run) {
      const Outcome outcome = ops_.Run(op, site);
      if (outcome != Outcome::kReturned || loop_.stopped()) return outcome;
    }
    ++site;
  }
  return Outcome::kReturned;
}

std::string ProgramGuest::Label(CallbackKind /*kind*/, CallbackId id) const {
  return program_.callbacks[id].label;
}

}  // namespace tickwise::engine
