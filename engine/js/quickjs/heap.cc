#include "engine/js/quickjs/heap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "absl/log/check.h"
#include "engine/loop/huge_pages.h"

namespace tickwise::engine {
namespace {

// The block that holds one of QuickJS's objects.
constexpr size_t kObjectSize = 72;

Heap& HeapOf(JSMallocState* state) { return *static_cast<Heap*>(state->opaque); }

void* HeapAllocate(JSMallocState* state, size_t size) {
  void* block = HeapOf(state).Allocate(size);
  if (block != nullptr) state->malloc_size += Heap::SizeOf(block);
  return block;
}

void HeapFree(JSMallocState* state, void* block) {
  if (block == nullptr) return;
  state->malloc_size -= Heap::SizeOf(block);
  HeapOf(state).Free(block);
}

void* HeapResize(JSMallocState* state, void* block, size_t size) {
  if (size == 0) {
    HeapFree(state, block);
    return nullptr;
  }
  if (block == nullptr) return HeapAllocate(state, size);
  const size_t old_size = Heap::SizeOf(block);
  void* moved = HeapOf(state).Resize(block, size);
  if (moved != nullptr) state->malloc_size += Heap::SizeOf(moved) - old_size;
  return moved;
}

constexpr JSMallocFunctions kHeapFunctions = {
    HeapAllocate, HeapFree, HeapResize,
    [](const void* block) { return block == nullptr ? size_t{0} : Heap::SizeOf(block); }};

}  // namespace

Heap::Heap() {
  chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(kChunkSize));
  cursor_.next = chunks_.front().get();
  cursor_.end = cursor_.next + kChunkSize;
}

Heap::~Heap() { Restore(); }

JSRuntime* Heap::NewRuntime() { return JS_NewRuntime2(&kHeapFunctions, this); }

void* Heap::Allocate(size_t size) {
  if (size > kLargestSmall && !recording_) return AllocateLarge(size);
  // A block and the size that is stored before it take a multiple of kGrain together.
  const size_t usable = (size + sizeof(size_t) + kGrain - 1) / kGrain * kGrain - sizeof(size_t);
  if (size <= kLargestSmall) {
    void*& first_free = cursor_.free_blocks[usable / kGrain];
    if (first_free != nullptr) {
      last_block_ = first_free;
      first_free = *static_cast<void**>(first_free);
      static_cast<size_t*>(last_block_)[-1] = HeaderFor(usable);
      return last_block_;
    }
  }
  return last_block_ = Carve(usable);
}

void Heap::Free(void* block) {
  const size_t size = SizeOf(block);
  if (size <= kLargestSmall + sizeof(size_t)) {
    void*& first_free = cursor_.free_blocks[size / kGrain];
    *static_cast<void**>(block) = first_free;
    first_free = block;
  } else if (!IsInFirstChunk(block)) {
    Large* large = static_cast<Large*>(block) - 1;
    large->previous->next = large->next;
    large->next->previous = large->previous;
    reserved_ -= size;
    std::free(large);
  } else if (recording_) {
    // Every run would copy the hole, so it is cut into blocks of the commonest size.
    for (size_t used = 0; used + kObjectSize <= size; used += sizeof(size_t) + kObjectSize) {
      auto* piece = reinterpret_cast<size_t*>(static_cast<std::byte*>(block) + used);
      piece[-1] = kObjectSize;
      Free(piece);
    }
  }
}

void* Heap::Resize(void* block, size_t size) {
  const size_t old_size = SizeOf(block);
  if (size <= old_size && size + kGrain >= old_size / 2) return block;
  // Room to spare, so that growing a little at a time is not quadratic.
  void* moved = Allocate(size > old_size ? std::max(size, old_size + old_size / 8) : size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, old_size));
  Free(block);
  return moved;
}

void Heap::Save() {
  CHECK(recording_ && chunks_.size() == 1);
  recording_ = false;
  saved_cursor_ = cursor_;
  saved_bytes_.assign(chunks_.front().get(), cursor_.next);
}

void Heap::Restore() {
  while (large_.next != &large_) Free(large_.next + 1);
  chunks_.resize(1);
  reserved_ = kChunkSize;
  exhausted_ = false;
  stamp_ = 0;
  cursor_ = saved_cursor_;
  std::ranges::copy(saved_bytes_, chunks_.front().get());
}

void* Heap::Carve(size_t size) {
  if (size + sizeof(size_t) > static_cast<size_t>(cursor_.end - cursor_.next)) {
    CHECK(!recording_);
    if (!Reserve(kChunkSize)) return nullptr;
    chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(kChunkSize));
    PreferHugePages(chunks_.back().get(), kChunkSize);
    cursor_.next = chunks_.back().get();
    cursor_.end = cursor_.next + kChunkSize;
  }
  auto* header = reinterpret_cast<size_t*>(cursor_.next);
  *header = HeaderFor(size);
  cursor_.next += size + sizeof(size_t);
  return header + 1;
}

void* Heap::AllocateLarge(size_t size) {
  // Free tells the two kinds of block apart by size.
  size = std::max(size, kLargestSmall + kGrain);
  if (!Reserve(size)) return nullptr;
  auto* large = static_cast<Large*>(std::malloc(sizeof(Large) + size));
  if (large == nullptr) {
    // The process's limit, not ours, so it is met as `new` would meet it.
    if (const std::new_handler handler = std::get_new_handler()) handler();
    exhausted_ = true;
    return nullptr;
  }
  *large = {&large_, large_.next, size};
  large_.next->previous = large;
  large_.next = large;
  return large + 1;
}

bool Heap::Reserve(size_t size) {
  if (size > kLimit - reserved_) {
    exhausted_ = true;
    return false;
  }
  reserved_ += size;
  return true;
}

bool Heap::IsInFirstChunk(const void* block) const {
  return reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(chunks_.front().get()) <
         kChunkSize;
}

}  // namespace tickwise::engine
