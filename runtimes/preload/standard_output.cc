#include "runtimes/preload/standard_output.h"

#include <unistd.h>

#include <cerrno>
#include <utility>

#include "runtimes/preload/host.h"

namespace tickwise::preload {
namespace {

ssize_t WriteAll(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = TICKWISE_REAL(write)(STDOUT_FILENO, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno == EAGAIN || errno == EINTR) {
      AwaitWritable(STDOUT_FILENO);
    } else {
      return -1;
    }
  }
  return std::ssize(bytes);
}

ssize_t Refuse() {
  errno = EAGAIN;
  return -1;
}

}  // namespace

ssize_t StandardOutput::Write(std::string_view bytes) {
  if (operations_.HoldsSocket(STDOUT_FILENO)) return Refuse();
  if (room_ >= std::ssize(bytes)) {
    room_ -= std::ssize(bytes);
  } else if (room_ >= 0) {
    // Node tries the rest at once. If that is refused too, it waits for a poll.
    if (waits_) operations_.AddSocket(STDOUT_FILENO);
    bytes = bytes.substr(0, std::exchange(room_, -1));
    if (bytes.empty()) return Refuse();
  }
  return WriteAll(bytes);
}

}  // namespace tickwise::preload
