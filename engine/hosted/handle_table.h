// Maps the names that clients give to timers, immediates and I/O to small numbers, which it reuses.
// A name is kept while it is pinned, and then for a while, because refresh() can revive a timer
// that has fired. CallbackStore and HostedLoop call it. Not thread-safe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/loop/event.h"

namespace tickwise::engine {

class HandleTable {
 public:
  static constexpr size_t kUnpinnedNamesKept = 1024;

  // What a name stands for.
  struct Binding {
    // 0 if there is none.
    CallbackId callback = 0;
    // Calls that bind the name and have not been carried out.
    uint32_t waiting_calls = 0;
    // The last of them starts I/O that the client has yet to complete.
    bool waiting_io = false;
  };

  std::optional<uint32_t> Find(std::string_view name) const;
  Binding& operator[](uint32_t handle) { return entries_[handle].binding; }
  const std::string& NameOf(uint32_t handle) const { return entries_[handle].name; }

  // Adds the name if it is new.
  uint32_t Pin(std::string_view name);
  void Pin(uint32_t handle);
  void Unpin(uint32_t handle);

  // The name that has been unpinned longest, if too many are.
  std::optional<uint32_t> NextToForget() const;
  // Requires an unpinned name.
  void Forget(uint32_t handle);

  // An estimate.
  size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    std::string name;
    Binding binding;
    uint32_t pins = 0;
    // Only if there are no pins.
    std::list<uint32_t>::iterator place;
  };

  static size_t BytesFor(std::string_view name);

  absl::flat_hash_map<std::string, uint32_t> numbers_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> free_;
  std::list<uint32_t> unpinned_;
  size_t bytes_ = 0;
};

}  // namespace tickwise::engine
