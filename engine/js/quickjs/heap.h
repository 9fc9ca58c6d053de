// All the memory of one QuickJS runtime. Copying a saved heap back to the same address restores the
// runtime, which is a hundred times cheaper than making one and leaves nothing of the run before. A
// Realm owns it, and only the thread that has borrowed the realm uses it.
#pragma once

#include <quickjs/quickjs.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace tickwise::engine {

class Heap {
 public:
  static constexpr size_t kLimit = size_t{512} << 20;

  // Starts out recording.
  Heap();
  ~Heap();
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  // Call once. The runtime goes with the heap, and is not freed.
  JSRuntime* NewRuntime();

  // Null past the limit.
  void* Allocate(size_t size);
  void Free(void* block);
  void* Resize(void* block, size_t size);
  static size_t SizeOf(const void* block) { return static_cast<uint32_t>(HeaderOf(block)); }

  // A small block keeps the stamp that was set when it was allocated. Restore sets it to 0.
  static uint32_t StampOf(const void* block) { return HeaderOf(block) >> kStampShift; }
  uint32_t stamp() const { return stamp_; }
  void set_stamp(uint32_t stamp) { stamp_ = stamp; }

  // Keeps the present state. Requires that the heap was recording since it was made or restored.
  void Save();
  void Restore();
  void Record() { recording_ = true; }

  // Whether an allocation has failed since the last Restore.
  bool exhausted() const { return exhausted_; }
  const void* last_block() const { return last_block_; }

 private:
  // The word before a block has its size, and above that its stamp.
  static constexpr int kStampShift = 32;
  static constexpr size_t kGrain = 16;
  static constexpr size_t kLargestSmall = 1024;
  static constexpr size_t kChunkSize = size_t{8} << 20;

  // Precedes a block that came from malloc.
  struct Large {
    Large* previous;
    Large* next;
    size_t size;
  };
  struct Cursor {
    std::byte* next = nullptr;
    std::byte* end = nullptr;
    std::array<void*, kLargestSmall / kGrain + 2> free_blocks{};
  };

  static size_t HeaderOf(const void* block) { return static_cast<const size_t*>(block)[-1]; }
  size_t HeaderFor(size_t size) const { return size | size_t{stamp_} << kStampShift; }
  void* Carve(size_t size);
  void* AllocateLarge(size_t size);
  bool Reserve(size_t size);
  bool IsInFirstChunk(const void* block) const;

  // A saved state lies wholly in the first.
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  Cursor cursor_;
  Large large_{&large_, &large_, 0};
  size_t reserved_ = kChunkSize;
  void* last_block_ = nullptr;
  uint32_t stamp_ = 0;
  bool recording_ = true;
  bool exhausted_ = false;
  Cursor saved_cursor_;
  std::vector<std::byte> saved_bytes_;
};

}  // namespace tickwise::engine
