// Starts a headless Chromium with a new profile and one tab, and drives it by the DevTools protocol
// over a pipe. The browser can resolve no host name, and ends with this object. Only the Chromium
// class calls it, under its lock.
#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/scratch_folder.h"
#include "google/protobuf/struct.pb.h"

namespace tickwise::runtimes {

// When to stop waiting for the browser.
struct WaitLimit {
  absl::Time deadline;
  std::function<bool()> interrupted;
};

class DevTools {
 public:
  // `command` is a line of shell.
  static absl::StatusOr<std::unique_ptr<DevTools>> Launch(const std::string& command,
                                                          const WaitLimit& limit);
  DevTools(const DevTools&) = delete;
  DevTools& operator=(const DevTools&) = delete;
  ~DevTools();

  // Gives the result of a command to the tab. `parameters` is a JSON object. An error that the
  // browser answers with is FAILED_PRECONDITION.
  absl::StatusOr<google::protobuf::Value> Call(std::string_view method, std::string_view parameters,
                                               const WaitLimit& limit);

 private:
  explicit DevTools(base::ScratchFolder profile) : profile_(std::move(profile)) {}

  absl::Status Spawn(const std::string& command);
  absl::StatusOr<std::string> Receive(const WaitLimit& limit);

  base::ScratchFolder profile_;
  pid_t process_ = 0;
  int socket_ = -1;
  std::string received_;
  std::string session_;
  int last_id_ = 0;
};

// An empty value if `object` has no such member.
const google::protobuf::Value& Member(const google::protobuf::Value& object, const char* name);

}  // namespace tickwise::runtimes
