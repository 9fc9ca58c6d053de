// A digest of everything that a script can still reach, whatever the addresses and the order of its
// making. Two runs with equal digests go on alike, so a proof follows only one of them. Where it
// meets something that it cannot read it gives none, which costs only time. A guest makes one
// between callbacks, on the script's thread.
#pragma once

#include <quickjs/quickjs.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "engine/js/quickjs/object_layout.h"

namespace tickwise::engine {

class StateDigest {
 public:
  // Adds what an object of one of the host's classes holds. False for an unknown class.
  using AddHostState = absl::FunctionRef<bool(JSValue object, StateDigest& digest)>;

  // Starts with the globals, the intrinsics and the modules.
  explicit StateDigest(JSContext* context);

  void Add(JSValue value);
  void AddNumber(uint64_t number) {
    // The two halves of a wide product, which is quick enough for 60,000 numbers a digest.
    const __uint128_t product = __uint128_t{digest_ + number} * 0x9e3779b97f4a7c15;
    digest_ = (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) + ++count_;
  }
  // Follows all references. Call it once.
  std::optional<uint64_t> Finish(AddHostState add_host_state);

 private:
  enum class Kind : uint8_t { kObject, kVariable, kFrame, kModule, kSymbol, kLatch };
  struct Node {
    Kind kind;
    const void* address;
  };
  struct WeakEntry {
    uint32_t collection;
    const layout::CollectionEntry* entry;
  };

  // Adds the node's number, which is its place in the order of meeting.
  void Refer(Kind kind, const void* address);
  void AddAll(std::span<const JSValue> values);
  void AddAtom(JSAtom atom);
  void Expand(Node node, AddHostState add_host_state);
  void AddProperties(const layout::Object& object);
  void AddVariable(const layout::Variable& variable);
  void AddFrame(const layout::Frame& frame);
  void AddModule(const layout::Module& module);
  // Adds the entries whose keys have been reached. Returns whether there were any.
  bool AddWeakEntries();

  // In state_digest_classes.cc. The first is false for a class that it does not know.
  bool AddClassState(const layout::Object& object);
  void AddFunction(const layout::Object& function);
  void AddCollection(const layout::Object& object);
  void AddPromise(const layout::Promise& promise);

  static uint64_t HashOf(const layout::String& text);
  static uint64_t HashOf(const char* bytes, size_t size);

  JSContext* context_;
  bool is_readable_ = true;
  uint64_t digest_ = 0x94d049bb133111eb;
  size_t count_ = 0;
  std::vector<Node> nodes_;
  absl::flat_hash_map<const void*, uint32_t> numbers_;
  // By atom; 0 for one that is yet to be read.
  std::vector<uint64_t> atom_digests_;
  std::vector<WeakEntry> weak_entries_;
};

}  // namespace tickwise::engine
