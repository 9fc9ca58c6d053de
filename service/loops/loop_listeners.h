// The streams that are open on one hosted loop, which are woken when there may be something for
// them to send. The streams and their LoopSession use it, while they hold that session's lock.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace tickwise::service {

struct LoopListener {
  // Called with the loop's lock held.
  std::function<void()> wake;
};

struct LoopListeners {
  void Wake(const LoopListener* except = nullptr) const {
    for (const LoopListener* listener : all) {
      if (listener != except) listener->wake();
    }
  }

  std::vector<const LoopListener*> all;
  // The Attach stream that runs the client's callbacks, if there is one.
  const LoopListener* attached = nullptr;
  // The sequence number of the last invocation that any Attach stream was sent.
  uint64_t last_invoked = 0;
};

}  // namespace tickwise::service
