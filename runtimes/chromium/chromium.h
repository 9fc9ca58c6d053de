// Runs scripts in a real headless Chromium, each as the one script of an empty page. The
// conformance harness calls it from several threads, whose runs take turns.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "runtimes/chromium/devtools.h"
#include "runtimes/chromium/page_server.h"
#include "tickwise/v1/program.pb.h"

namespace tickwise::runtimes {

// Whether a --runtime command starts a browser: its program's name has "chrom" in it.
bool NamesChromium(std::string_view command);

class Chromium {
 public:
  // `command` is a line of shell.
  static absl::StatusOr<std::shared_ptr<Chromium>> Start(const std::string& command);

  const std::string& version() const { return version_; }

  // What the script has logged once it has nothing left to wait for. Thread-safe; runs take turns.
  absl::StatusOr<std::string> Run(const v1::Script& script, absl::Duration timeout,
                                  const std::function<bool()>& interrupted);

 private:
  explicit Chromium(std::string command) : command_(std::move(command)) {}

  absl::Status Launch(const std::function<bool()>& interrupted);
  absl::StatusOr<std::string> RunPage(const v1::Script& script, const WaitLimit& limit);
  // Evaluates `expression` in the page until it gives a string.
  absl::StatusOr<std::string> Await(const std::string& expression, const WaitLimit& limit);
  absl::Status Click(const v1::UserEvent& click, const WaitLimit& limit);

  const std::string command_;
  std::string version_;
  std::mutex mutex_;
  std::unique_ptr<PageServer> server_;
  // Null after a failure, since the page may be stuck.
  std::unique_ptr<DevTools> tools_;
  int pages_ = 0;
};

}  // namespace tickwise::runtimes
