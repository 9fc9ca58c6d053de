#include "engine/hosted/handle_table.h"

namespace tickwise::engine {

std::optional<uint32_t> HandleTable::Find(std::string_view name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

uint32_t HandleTable::Pin(std::string_view name) {
  if (const std::optional<uint32_t> known = Find(name)) {
    Pin(*known);
    return *known;
  }
  if (free_.empty()) {
    free_.push_back(entries_.size());
    entries_.emplace_back();
  }
  const uint32_t handle = free_.back();
  free_.pop_back();
  entries_[handle] = {.name = std::string(name), .pins = 1};
  numbers_.emplace(name, handle);
  bytes_ += BytesFor(name);
  return handle;
}

void HandleTable::Pin(uint32_t handle) {
  Entry& entry = entries_[handle];
  if (entry.pins++ == 0) unpinned_.erase(entry.place);
}

void HandleTable::Unpin(uint32_t handle) {
  Entry& entry = entries_[handle];
  if (--entry.pins == 0) entry.place = unpinned_.insert(unpinned_.end(), handle);
}

std::optional<uint32_t> HandleTable::NextToForget() const {
  if (unpinned_.size() <= kUnpinnedNamesKept) return std::nullopt;
  return unpinned_.front();
}

void HandleTable::Forget(uint32_t handle) {
  Entry& entry = entries_[handle];
  bytes_ -= BytesFor(entry.name);
  numbers_.erase(entry.name);
  unpinned_.erase(entry.place);
  entry = {};
  free_.push_back(handle);
}

// The name is held twice, and containers are about half full.
size_t HandleTable::BytesFor(std::string_view name) {
  return 2 * (name.size() + sizeof(Entry) + sizeof(std::string));
}

}  // namespace tickwise::engine
