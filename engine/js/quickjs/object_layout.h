// How the pinned QuickJS (commit f1139494) lays out its values in memory on a 64-bit machine, as
// far as StateDigest and CallStack read them. Its API shows nothing of closures, promises or
// suspended functions. They use this on the script's thread. tests/prove fails if an
// upgrade moves a field.
#pragma once

#include <quickjs/quickjs.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace tickwise::engine::layout {

enum class Class : uint16_t {
  kObject = 1,
  kArray,
  kError,
  kNumber,
  kString,
  kBoolean,
  kSymbol,
  kArguments,
  kMappedArguments,
  kDate,
  kModuleNamespace,
  kNativeFunction,
  kFunction,
  kBoundFunction,
  kNativeClosure,
  kGeneratorFunction,
  kRegExp = 18,
  kArrayBuffer,
  kFirstTypedArray = 21,
  kDataView = 33,
  kBigInt,
  kMap,
  kSet,
  kWeakMap,
  kWeakSet,
  kArrayIterator = 45,
  kStringIterator,
  kGenerator = 48,
  kGlobalObject,
  kProxy,
  kPromise,
  kResolveFunction,
  kRejectFunction,
  kAsyncFunction,
  kAwaitFulfilled,
  kAwaitRejected,
  kAsyncGeneratorFunction = 58,
  kAsyncGenerator,
  kFirstOfHost = 62,
};

// A member of a circular list, or its head.
struct Link {
  const Link* previous;
  const Link* next;
};

// What each collected thing begins with.
struct Header {
  int references;
  uint8_t collector_bits;
  uint8_t flags;
  Class object_class;
  Link link;
};

// The characters follow.
struct String {
  int references;
  uint32_t length : 31;
  uint32_t is_wide : 1;
  uint32_t hash : 30;
  uint32_t atom_type : 2;
  uint32_t next_in_bucket;
};

struct Rope {
  int references;
  uint32_t length;
  std::array<uint8_t, 2> width_and_depth;
  JSValue left;
  JSValue right;
};

// The 64-bit limbs follow.
struct BigInt {
  int references;
  uint32_t limb_count;
};

struct Object;

struct Key {
  uint32_t next_in_bucket : 26;
  uint32_t flags : 6;
  JSAtom atom;
};

// The keys follow.
struct Shape {
  Header header;
  std::array<uint32_t, 4> hashing_and_capacity;
  int key_count;
  int deleted_count;
  const Shape* next_in_bucket;
  const Object* prototype;
};

struct Code {
  Header header;
  static constexpr uint8_t kHasPosition = 4;
  std::array<uint8_t, 2> mode;
  uint8_t flags;
  const uint8_t* instructions;
  int instruction_bytes;
  JSAtom name;
  std::array<const void*, 2> variables;
  std::array<uint16_t, 5> counts;
  const void* realm;
  const JSValue* constants;
  int constant_count;
  int captured_count;
  // These only with kHasPosition.
  JSAtom file;
  int source_bytes;
  int position_bytes;
  const char* positions;
};

// A function that is running. Frame has these fields too, from its `caller` on.
struct Activation {
  const Activation* caller;
  JSValue function;
  std::array<const void*, 3> slots_and_captures;
  const uint8_t* next_instruction;
};

// The end of a runtime's fields, up to its queue of jobs.
struct RuntimeTail {
  const Activation* innermost;
  std::array<const void*, 4> handlers;
  Link jobs;
};

// An async function or a generator, between its steps.
struct Frame {
  Header header;
  JSValue receiver;
  int given_arguments;
  int resumes_by_throwing;
  int is_completed;
  std::array<JSValue, 2> resolvers;
  const void* caller;
  JSValue function;
  // The arguments, the variables and the operands, up to `slots_end`.
  const JSValue* slots;
  const JSValue* variables;
  const void* captured;
  const uint8_t* next_instruction;
  std::array<int, 2> argument_count_and_mode;
  const JSValue* slots_end;
};

// A captured variable. It lives here if the header's flags are set, and otherwise in a frame.
struct Variable {
  Header header;
  const JSValue* value;
  uint16_t index;
  // Points at Frame::caller.
  const std::byte* frame_caller;
};

union Property {
  JSValue value;
  std::array<const Object*, 2> accessors;
  const Variable* variable;
  // For one that is made on first use.
  std::array<uint64_t, 2> recipe;
};

struct Object {
  static constexpr uint8_t kExtensible = 1;
  static constexpr uint8_t kHasElements = 8;
  // All but the collector's.
  static constexpr uint8_t kLastingFlags = 0b1011'1101;

  Header header;
  uint32_t weak_references;
  const Shape* shape;
  const Property* properties;
  union {
    const void* state;
    JSValue boxed;
    std::array<const String*, 2> pattern_and_automaton;
    struct {
      const Code* code;
      const Variable* const* captured;
      const Object* home;
    } function;
    struct {
      const void* realm;
      uint64_t address;
      uint32_t variant;
    } native;
    struct {
      uint64_t capacity;
      union {
        const JSValue* values;
        // Of a sloppy function's `arguments`.
        const Variable* const* variables;
      };
      uint32_t count;
    } elements;
  };
};

// The rest are the `state` of an object.

// The arguments follow.
struct BoundFunction {
  JSValue target;
  JSValue receiver;
  int argument_count;
};

// The values follow.
struct NativeClosure {
  uint64_t address;
  uint8_t length;
  uint8_t value_count;
  uint16_t variant;
};

struct ArrayBuffer {
  int size;
  int greatest_size;
  uint8_t is_detached;
  const char* bytes;
};

struct View {
  Link link;
  const Object* self;
  const Object* buffer;
  std::array<uint32_t, 2> offset_and_size;
  int follows_buffer;
};

struct Collection {
  int is_weak;
  Link entries;
};

// From its link on. A deleted one that an iterator still holds has a flag just before that.
struct CollectionEntry {
  Link link;
  const void* next_in_bucket;
  JSValue key;
  JSValue value;

  bool IsDeleted() const { return reinterpret_cast<const uint8_t*>(this)[-4] != 0; }
};

struct ArrayIterator {
  JSValue array;
  std::array<uint32_t, 2> kind_and_index;
};

struct Generator {
  int state;
  const Frame* frame;
};

struct AsyncGenerator {
  const Object* self;
  Generator generator;
  Link requests;
};

struct Proxy {
  JSValue target;
  JSValue handler;
  uint8_t is_callable;
  uint8_t is_revoked;
};

struct Promise {
  int state;
  std::array<Link, 2> reactions;
  int is_handled;
  JSValue result;
};

struct Reaction {
  Link link;
  std::array<JSValue, 3> resolvers_and_handler;
};

struct Resolver {
  // Shared by the two functions of a pair.
  struct Latch {
    int references;
    int was_called;
  };

  JSValue promise;
  const Latch* latch;
};

struct Module {
  struct Export {
    int index;
    const Variable* variable;
    int is_indirect;
    std::array<JSAtom, 2> names;
  };
  template <typename Entry>
  struct List {
    const Entry* entries;
    int count;
    int capacity;
  };

  Header header;
  JSAtom name;
  Link link;
  List<void> requests;
  List<Export> exports;
  List<void> star_exports;
  List<void> imports;
  JSValue name_space;
  JSValue body;
  const void* native_body;
  uint32_t status;
};

struct Context {
  Header header;
  const void* runtime;
  Link link;
  std::array<int, 2> counts;
  std::array<const void*, 5> shapes;
  // By class.
  const JSValue* prototypes;
  std::array<JSValue, 18> intrinsics;
  JSValue global_object;
  JSValue global_variables;
  uint64_t random_state;
  int steps_until_poll;
  Link modules;
};

}  // namespace tickwise::engine::layout
