#include "engine/js/quickjs/state_digest.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <string_view>
#include <tuple>

#include "engine/js/quickjs/values.h"

namespace tickwise::engine {
namespace {

// A larger state takes longer to read than to reach again.
constexpr size_t kMostWords = 2'000'000;
constexpr size_t kUsualNodes = 7000;
// An atom with this bit is an array index.
constexpr JSAtom kIndexBit = 1U << 31;

template <typename T>
const T& Pointee(JSValue value) {
  return *static_cast<const T*>(JS_VALUE_GET_PTR(value));
}

}  // namespace

StateDigest::StateDigest(JSContext* context) : context_(context) {
  const auto& fields = *reinterpret_cast<const layout::Context*>(context);
  const Local global(context, JS_GetGlobalObject(context));
  is_readable_ = JS_VALUE_GET_PTR(fields.global_object) == JS_VALUE_GET_PTR(global.get());
  if (!is_readable_) return;
  numbers_.reserve(kUsualNodes);
  nodes_.reserve(kUsualNodes);
  Add(fields.global_object);
  Add(fields.global_variables);
  AddAll(fields.intrinsics);
  AddAll({fields.prototypes + 1, static_cast<size_t>(layout::Class::kFirstOfHost) - 1});
  for (const layout::Link* link = fields.modules.next; link != &fields.modules; link = link->next) {
    Refer(Kind::kModule, reinterpret_cast<const std::byte*>(link) - offsetof(layout::Module, link));
  }
}

void StateDigest::Add(JSValue value) {
  const int tag = JS_VALUE_GET_TAG(value);
  AddNumber(tag);
  switch (tag) {
    case JS_TAG_OBJECT:
      return Refer(Kind::kObject, JS_VALUE_GET_PTR(value));
    case JS_TAG_SYMBOL:
      return Refer(Kind::kSymbol, JS_VALUE_GET_PTR(value));
    case JS_TAG_MODULE:
      return Refer(Kind::kModule, JS_VALUE_GET_PTR(value));
    case JS_TAG_STRING:
      return AddNumber(HashOf(Pointee<layout::String>(value)));
    case JS_TAG_STRING_ROPE:
      Add(Pointee<layout::Rope>(value).left);
      return Add(Pointee<layout::Rope>(value).right);
    case JS_TAG_BIG_INT: {
      const auto& number = Pointee<layout::BigInt>(value);
      return AddNumber(
          HashOf(reinterpret_cast<const char*>(&number + 1), number.limb_count * sizeof(uint64_t)));
    }
    case JS_TAG_SHORT_BIG_INT:
      return AddNumber(JS_VALUE_GET_SHORT_BIG_INT(value));
    case JS_TAG_FLOAT64:
      return AddNumber(std::bit_cast<uint64_t>(JS_VALUE_GET_FLOAT64(value)));
    case JS_TAG_INT:
    case JS_TAG_BOOL:
    case JS_TAG_CATCH_OFFSET:
      return AddNumber(JS_VALUE_GET_INT(value));
    case JS_TAG_NULL:
    case JS_TAG_UNDEFINED:
    case JS_TAG_UNINITIALIZED:
      return;
    default:
      is_readable_ = false;
  }
}

std::optional<uint64_t> StateDigest::Finish(AddHostState add_host_state) {
  size_t expanded = 0;
  do {
    for (; expanded < nodes_.size(); ++expanded) {
      if (!is_readable_ || count_ > kMostWords) return std::nullopt;
      Expand(nodes_[expanded], add_host_state);
    }
  } while (AddWeakEntries());
  if (!is_readable_) return std::nullopt;
  return digest_;
}

void StateDigest::Refer(Kind kind, const void* address) {
  if (address == nullptr) return AddNumber(UINT64_MAX);
  const auto [found, is_new] = numbers_.try_emplace(address, nodes_.size());
  if (is_new) nodes_.push_back({kind, address});
  AddNumber(found->second);
}

void StateDigest::AddAll(std::span<const JSValue> values) {
  AddNumber(values.size());
  is_readable_ = is_readable_ && values.size() < kMostWords;
  if (!is_readable_) return;
  for (const JSValue value : values) Add(value);
}

// The number of an atom depends on when its text was first used.
void StateDigest::AddAtom(JSAtom atom) {
  if ((atom & kIndexBit) != 0) return AddNumber(atom);
  if (atom >= atom_digests_.size()) atom_digests_.resize(size_t{atom} * 2 + 1);
  if (atom_digests_[atom] == 0) {
    const Local key(context_, JS_AtomToValue(context_, atom));
    if (JS_IsSymbol(key.get()) != 0) return Add(key.get());
    atom_digests_[atom] = HashOf(Pointee<layout::String>(key.get()));
  }
  AddNumber(atom_digests_[atom]);
}

void StateDigest::Expand(Node node, AddHostState add_host_state) {
  switch (node.kind) {
    case Kind::kObject: {
      const auto& object = *static_cast<const layout::Object*>(node.address);
      AddProperties(object);
      const bool is_known =
          object.header.object_class < layout::Class::kFirstOfHost
              ? AddClassState(object)
              : add_host_state(JS_MKPTR(JS_TAG_OBJECT, const_cast<void*>(node.address)), *this);
      is_readable_ = is_readable_ && is_known;
      return;
    }
    case Kind::kVariable:
      return AddVariable(*static_cast<const layout::Variable*>(node.address));
    case Kind::kFrame:
      return AddFrame(*static_cast<const layout::Frame*>(node.address));
    case Kind::kModule:
      return AddModule(*static_cast<const layout::Module*>(node.address));
    case Kind::kSymbol: {
      const auto& description = *static_cast<const layout::String*>(node.address);
      return AddNumber(HashOf(description) + description.atom_type);
    }
    case Kind::kLatch:
      return AddNumber(static_cast<const layout::Resolver::Latch*>(node.address)->was_called);
  }
}

void StateDigest::AddProperties(const layout::Object& object) {
  AddNumber(static_cast<uint64_t>(object.header.object_class) << 8 |
            (object.header.flags & layout::Object::kLastingFlags));
  Refer(Kind::kObject, object.shape->prototype);
  const auto* keys = reinterpret_cast<const layout::Key*>(object.shape + 1);
  for (int i = 0; i < object.shape->key_count; ++i) {
    if (keys[i].atom == JS_ATOM_NULL) continue;
    AddAtom(keys[i].atom);
    AddNumber(keys[i].flags);
    const layout::Property& property = object.properties[i];
    switch (keys[i].flags & JS_PROP_TMASK) {
      case JS_PROP_GETSET:
        for (const layout::Object* accessor : property.accessors) Refer(Kind::kObject, accessor);
        break;
      case JS_PROP_VARREF:
        Refer(Kind::kVariable, property.variable);
        break;
      case JS_PROP_AUTOINIT:
        for (const uint64_t word : property.recipe) AddNumber(word);
        break;
      default:
        Add(property.value);
    }
  }
  AddNumber(JS_ATOM_NULL);
}

void StateDigest::AddVariable(const layout::Variable& variable) {
  AddNumber(variable.header.flags);
  if (variable.header.flags != 0) return Add(*variable.value);
  // Between callbacks no function is running, so the frame is a suspended one.
  const auto* frame = reinterpret_cast<const layout::Frame*>(variable.frame_caller -
                                                             offsetof(layout::Frame, caller));
  Refer(Kind::kFrame, frame);
  AddNumber(variable.value - frame->slots);
}

void StateDigest::AddFrame(const layout::Frame& frame) {
  AddNumber(frame.is_completed);
  AddAll(frame.resolvers);
  if (frame.is_completed != 0) return;
  is_readable_ = is_readable_ && frame.slots_end != nullptr;
  if (!is_readable_) return;
  Add(frame.function);
  Add(frame.receiver);
  AddNumber(frame.given_arguments);
  AddNumber(frame.next_instruction -
            Pointee<layout::Object>(frame.function).function.code->instructions);
  AddAll({frame.slots, frame.slots_end});
}

void StateDigest::AddModule(const layout::Module& module) {
  AddAtom(module.name);
  AddNumber(module.status);
  Add(module.name_space);
  Add(module.body);
  for (const auto& each : std::span(module.exports.entries, module.exports.count)) {
    if (each.is_indirect == 0) Refer(Kind::kVariable, each.variable);
  }
}

bool StateDigest::AddWeakEntries() {
  std::vector<std::tuple<uint32_t, uint32_t, const layout::CollectionEntry*>> reached;
  std::erase_if(weak_entries_, [&](const WeakEntry& each) {
    const auto key = numbers_.find(JS_VALUE_GET_PTR(each.entry->key));
    if (key != numbers_.end()) reached.emplace_back(each.collection, key->second, each.entry);
    return key != numbers_.end();
  });
  std::ranges::sort(reached);
  for (const auto& [collection, key, entry] : reached) {
    AddNumber(uint64_t{collection} << 32 | key);
    Add(entry->value);
  }
  if (!reached.empty()) return true;
  // The strings of a tagged template are a frozen array, which only the code holds.
  for (const WeakEntry& each : weak_entries_) {
    if (!JS_IsObject(each.entry->key)) continue;
    const layout::Header& key = Pointee<layout::Object>(each.entry->key).header;
    const bool may_be_template = key.references > 0 && key.object_class == layout::Class::kArray &&
                                 (key.flags & layout::Object::kExtensible) == 0;
    is_readable_ = is_readable_ && !may_be_template;
  }
  return false;
}

uint64_t StateDigest::HashOf(const layout::String& text) {
  return HashOf(reinterpret_cast<const char*>(&text + 1), size_t{text.length} << text.is_wide) +
         text.is_wide;
}

uint64_t StateDigest::HashOf(const char* bytes, size_t size) {
  return std::hash<std::string_view>()({bytes, size});
}

}  // namespace tickwise::engine
