#include "engine/js/quickjs/call_stack.h"

#include <cstddef>
#include <string_view>

#include "engine/js/quickjs/object_layout.h"

namespace tickwise::engine {
namespace {

// Null unless the value is an object of one of these classes.
template <layout::Class... kClasses>
const layout::Object* ObjectOfClass(JSValue value) {
  if (JS_IsObject(value) == 0) return nullptr;
  const auto* object = static_cast<const layout::Object*>(JS_VALUE_GET_PTR(value));
  return ((object->header.object_class == kClasses) || ...) ? object : nullptr;
}

const layout::Code& CodeAt(const CodePlace& place) {
  return *static_cast<const layout::Object*>(JS_VALUE_GET_PTR(place.function))->function.code;
}

std::optional<CodePlace> PlaceIn(JSValue function, const uint8_t* next_instruction) {
  using enum layout::Class;
  const layout::Object* object =
      ObjectOfClass<kFunction, kGeneratorFunction, kAsyncFunction, kAsyncGeneratorFunction>(
          function);
  if (object == nullptr || (object->function.code->flags & layout::Code::kHasPosition) == 0) {
    return std::nullopt;
  }
  return CodePlace{function, next_instruction};
}

const layout::Frame* FrameThatAwaits(JSValue handler) {
  const layout::Object* object =
      ObjectOfClass<layout::Class::kAwaitFulfilled, layout::Class::kAwaitRejected>(handler);
  return object == nullptr ? nullptr : static_cast<const layout::Frame*>(object->state);
}

// A function's table of positions: its first line and column, from 0, and then a move for each
// instruction that has a position. All numbers but a move's first byte are LEB128.
class PositionTable {
 public:
  struct Move {
    uint32_t bytes;
    int lines;
  };

  explicit PositionTable(const layout::Code& code)
      : rest_(code.positions, static_cast<size_t>(code.position_bytes)) {
    first_line_ = static_cast<int>(Unsigned()) + 1;
    Unsigned();
  }

  int first_line() const { return first_line_; }
  bool empty() const { return rest_.empty(); }

  Move NextMove() {
    // A small move is packed into the first byte, and a large one follows a zero.
    constexpr int kLineMoves = 5;
    const int packed = Byte() - 1;
    Move move{static_cast<uint32_t>(packed / kLineMoves), packed % kLineMoves - 1};
    if (packed < 0) move = {Unsigned(), Signed()};
    Signed();  // The column.
    return move;
  }

 private:
  uint8_t Byte() {
    if (rest_.empty()) return 0;
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return byte;
  }

  uint32_t Unsigned() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
      const uint32_t byte = Byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  // The lowest bit is the sign.
  int Signed() {
    const uint32_t value = Unsigned();
    const auto half = static_cast<int>(value / 2);
    return value % 2 == 0 ? half : -half - 1;
  }

  std::string_view rest_;
  int first_line_ = 0;
};

}  // namespace

JSAtom CodePlace::File() const { return CodeAt(*this).file; }

int CodePlace::Line() const {
  const layout::Code& code = CodeAt(*this);
  const auto done = static_cast<uint32_t>(next_instruction - code.instructions);
  PositionTable table(code);
  int line = table.first_line();
  for (uint32_t offset = 0; !table.empty();) {
    const PositionTable::Move move = table.NextMove();
    offset += move.bytes;
    if (offset >= done) break;
    line += move.lines;
  }
  return line;
}

CallStack::CallStack(const JobQueue& jobs) {
  const auto* tail = reinterpret_cast<const layout::RuntimeTail*>(
      static_cast<const std::byte*>(jobs.head()) - offsetof(layout::RuntimeTail, jobs));
  next_ = tail->innermost;
}

std::optional<CodePlace> CallStack::Next() {
  while (next_ != nullptr) {
    const auto& running = *static_cast<const layout::Activation*>(next_);
    next_ = running.caller;
    if (const auto place = PlaceIn(running.function, running.next_instruction)) return place;
  }
  return std::nullopt;
}

std::optional<CodePlace> PlaceOfAwait(JSValue handler) {
  const layout::Frame* frame = FrameThatAwaits(handler);
  return frame == nullptr ? std::nullopt : PlaceIn(frame->function, frame->next_instruction);
}

std::optional<CodePlace> PlaceOfAwaitingGenerator(JSValue handler) {
  const layout::Frame* waiter = FrameThatAwaits(handler);
  if (waiter == nullptr || waiter->given_arguments == 0) return std::nullopt;
  const layout::Object* generator = ObjectOfClass<layout::Class::kGenerator>(waiter->slots[0]);
  if (generator == nullptr) return std::nullopt;
  const layout::Frame* frame = static_cast<const layout::Generator*>(generator->state)->frame;
  return frame == nullptr ? std::nullopt : PlaceIn(frame->function, frame->next_instruction);
}

}  // namespace tickwise::engine
