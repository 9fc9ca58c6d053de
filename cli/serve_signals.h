// How `tickwise serve` talks with whatever started it: it waits for signals and for the end of its
// input, and tells systemd when it is ready. Only the main thread uses these.
#pragma once

#include <csignal>
#include <cstdint>
#include <string_view>

namespace tickwise::cli {

// Construct it before any thread starts, so that all of them leave the signals to it.
class ServeSignals {
 public:
  enum class Request : uint8_t { kReload, kStop };

  ServeSignals();
  ServeSignals(const ServeSignals&) = delete;
  ~ServeSignals();

  // After kStop, SIGINT and SIGTERM end the process at once, and SIGHUP does nothing.
  Request Await(bool stop_at_end_of_input) const;

 private:
  sigset_t stopping_{};
  int signals_ = -1;
};

// Sends a state such as "READY=1" to the service manager, if there is one.
void NotifyServiceManager(std::string_view state);

}  // namespace tickwise::cli
