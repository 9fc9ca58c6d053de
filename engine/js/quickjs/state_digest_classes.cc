// The part of StateDigest that knows what each of the language's classes holds beside properties.

#include <bit>

#include "engine/js/quickjs/state_digest.h"

namespace tickwise::engine {
namespace {

template <typename State>
const State& StateOf(const layout::Object& object) {
  return *static_cast<const State*>(object.state);
}

template <typename State>
std::span<const JSValue> ValuesAfter(const State& state, size_t count) {
  return {reinterpret_cast<const JSValue*>(&state + 1), count};
}

}  // namespace

bool StateDigest::AddClassState(const layout::Object& object) {
  using enum layout::Class;
  const layout::Class kind = object.header.object_class;
  switch (kind) {
    case kObject:
    case kError:
    case kModuleNamespace:
      return true;
    case kMappedArguments:
      if ((object.header.flags & layout::Object::kHasElements) == 0) return false;
      AddNumber(object.elements.count);
      for (const auto* variable : std::span(object.elements.variables, object.elements.count)) {
        Refer(Kind::kVariable, variable);
      }
      return true;
    case kArray:
    case kArguments:
      if ((object.header.flags & layout::Object::kHasElements) != 0) {
        AddAll({object.elements.values, object.elements.count});
      }
      return true;
    case kNumber:
    case kString:
    case kBoolean:
    case kSymbol:
    case kDate:
    case kBigInt:
    case kGlobalObject:
      Add(object.boxed);
      return true;
    case kFunction:
    case kGeneratorFunction:
    case kAsyncFunction:
    case kAsyncGeneratorFunction:
      AddFunction(object);
      return true;
    case kNativeFunction:
      AddNumber(object.native.address);
      AddNumber(object.native.variant);
      return true;
    case kBoundFunction: {
      const auto& bound = StateOf<layout::BoundFunction>(object);
      Add(bound.target);
      Add(bound.receiver);
      AddAll(ValuesAfter(bound, bound.argument_count));
      return true;
    }
    case kNativeClosure: {
      const auto& closure = StateOf<layout::NativeClosure>(object);
      AddNumber(closure.address);
      AddNumber(closure.variant);
      AddAll(ValuesAfter(closure, closure.value_count));
      return true;
    }
    case kRegExp:
      for (const layout::String* part : object.pattern_and_automaton) {
        AddNumber(part == nullptr ? 0 : HashOf(*part));
      }
      return true;
    case kArrayBuffer: {
      const auto& buffer = StateOf<layout::ArrayBuffer>(object);
      AddNumber(HashOf(buffer.bytes, buffer.size) + buffer.is_detached);
      AddNumber(buffer.greatest_size);
      return true;
    }
    case kMap:
    case kSet:
    case kWeakMap:
    case kWeakSet:
      AddCollection(object);
      return true;
    case kArrayIterator:
    case kStringIterator:
      Add(StateOf<layout::ArrayIterator>(object).array);
      AddNumber(std::bit_cast<uint64_t>(StateOf<layout::ArrayIterator>(object).kind_and_index));
      return true;
    case kGenerator:
      AddNumber(StateOf<layout::Generator>(object).state);
      Refer(Kind::kFrame, StateOf<layout::Generator>(object).frame);
      return true;
    case kAsyncGenerator: {
      const auto& state = StateOf<layout::AsyncGenerator>(object);
      AddNumber(state.generator.state);
      Refer(Kind::kFrame, state.generator.frame);
      return state.requests.next == &state.requests;
    }
    case kProxy:
      Add(StateOf<layout::Proxy>(object).target);
      Add(StateOf<layout::Proxy>(object).handler);
      AddNumber(StateOf<layout::Proxy>(object).is_revoked);
      return true;
    case kPromise:
      AddPromise(StateOf<layout::Promise>(object));
      return true;
    case kResolveFunction:
    case kRejectFunction:
      Add(StateOf<layout::Resolver>(object).promise);
      Refer(Kind::kLatch, StateOf<layout::Resolver>(object).latch);
      return true;
    case kAwaitFulfilled:
    case kAwaitRejected:
      Refer(Kind::kFrame, object.state);
      return true;
    default:
      if (kind < kFirstTypedArray || kind > kDataView) return false;
      Refer(Kind::kObject, StateOf<layout::View>(object).buffer);
      AddNumber(std::bit_cast<uint64_t>(StateOf<layout::View>(object).offset_and_size));
      AddNumber(StateOf<layout::View>(object).follows_buffer);
      return true;
  }
}

// Its code is known by its place in the source, with which the table of positions begins.
void StateDigest::AddFunction(const layout::Object& function) {
  const layout::Code* code = function.function.code;
  is_readable_ = is_readable_ && code != nullptr && (code->flags & layout::Code::kHasPosition) != 0;
  if (!is_readable_) return;
  AddAtom(code->file);
  AddNumber(HashOf(code->positions, code->position_bytes) + code->instruction_bytes);
  Refer(Kind::kObject, function.function.home);
  if (function.function.captured == nullptr) return;
  for (const layout::Variable* variable :
       std::span(function.function.captured, code->captured_count)) {
    Refer(Kind::kVariable, variable);
  }
}

void StateDigest::AddCollection(const layout::Object& object) {
  const auto& collection = StateOf<layout::Collection>(object);
  const layout::Link& head = collection.entries;
  for (const layout::Link* link = head.next; link != &head; link = link->next) {
    const auto* entry = reinterpret_cast<const layout::CollectionEntry*>(link);
    if (entry->IsDeleted()) continue;
    if (collection.is_weak != 0) {
      weak_entries_.push_back({numbers_.at(&object), entry});
    } else {
      Add(entry->key);
      Add(entry->value);
    }
  }
  Add(JS_UNINITIALIZED);
}

void StateDigest::AddPromise(const layout::Promise& promise) {
  AddNumber(promise.state * 2 + promise.is_handled);
  Add(promise.result);
  for (const layout::Link& head : promise.reactions) {
    for (const layout::Link* link = head.next; link != &head; link = link->next) {
      AddAll(reinterpret_cast<const layout::Reaction*>(link)->resolvers_and_handler);
    }
    AddNumber(0);
  }
}

}  // namespace tickwise::engine
