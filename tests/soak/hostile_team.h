// The soak's second identity, which takes all that it can: it keeps more endless scripts going than
// its quota allows, fills its loops and their memory, reads slowly, and tries wrong tokens.
// It checks that each is refused or ended as documented. It runs on threads of its own.
#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "clients/cpp/client.h"

namespace tickwise::tests {

class HostileTeam {
 public:
  // Flags for `tickwise serve`, which hold for the name "hostile".
  static std::vector<std::string> QuotaFlags();

  struct Tally {
    std::atomic<uint64_t> scripts, lost_scripts, over_quota, bombs, wrong_tokens;
  };

  // Goes on until it is destroyed, and has by then done each thing at least once.
  HostileTeam(std::string address, std::string token, Tally& tally);

 private:
  void RunScripts(const std::stop_token& stop) const;
  void AbuseLoops(const std::stop_token& stop) const;
  Client Connect(const std::string& token) const;

  const std::string address_;
  const std::string token_;
  Tally& tally_;
  std::vector<std::jthread> threads_;
};

}  // namespace tickwise::tests
