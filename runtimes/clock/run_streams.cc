#include "runtimes/clock/run_streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace tickwise::shared_clock {

RunStreams::~RunStreams() {
  for (const Pipe& pipe : pipes_) {
    for (const int end : pipe.ends) {
      if (end >= 0) close(end);
    }
  }
}

absl::Status RunStreams::Capture(size_t max_bytes, base::SpawnRequest& request) {
  max_bytes_ = max_bytes;
  for (Pipe& pipe : pipes_) {
    if (pipe2(pipe.ends.data(), O_CLOEXEC) != 0)
      return absl::ErrnoToStatus(errno, "cannot make a pipe");
  }
  request.redirections = {{STDIN_FILENO, base::SpawnRequest::kNullDevice},
                          {STDOUT_FILENO, pipes_[0].ends[1]},
                          {STDERR_FILENO, pipes_[1].ends[1]}};
  request.leads = base::SpawnRequest::Leads::kSession;
  return absl::OkStatus();
}

void RunStreams::PassThrough(SharedClock& clock) {
  for (int fd = 0; fd < std::ssize(clock.outer_streams); ++fd) {
    struct stat file;
    if (fstat(fd, &file) == 0) clock.outer_streams[fd] = {file.st_dev, file.st_ino};
  }
  if (termios settings; tcgetattr(STDIN_FILENO, &settings) == 0) terminal_ = settings;
}

bool RunStreams::Read(Nanos nap) {
  // poll ignores a negative descriptor.
  std::array<pollfd, 2> ready = {{{pipes_[0].ends[0], POLLIN, 0}, {pipes_[1].ends[0], POLLIN, 0}}};
  const timespec timeout = ToTimespec(nap);
  int count = 0;
  do {
    count = ppoll(ready.data(), ready.size(), &timeout, nullptr);
  } while (count < 0 && errno == EINTR);
  for (size_t index = 0; index < ready.size(); ++index) {
    if (ready[index].revents == 0) continue;
    std::array<char, 1 << 16> buffer;
    const ssize_t size = read(ready[index].fd, buffer.data(), buffer.size());
    std::string& text = pipes_[index].text;
    if (size > 0) text.append(buffer.data(), std::min<size_t>(size, max_bytes_ - text.size()));
  }
  return count > 0;
}

void RunStreams::RestoreTerminal() const {
  // In the background, that would stop us.
  if (terminal_ && tcgetpgrp(STDIN_FILENO) == getpgrp())
    tcsetattr(STDIN_FILENO, TCSANOW, &*terminal_);
}

}  // namespace tickwise::shared_clock
