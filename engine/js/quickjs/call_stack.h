// Reads where a script's functions are: those that run, and those that wait at an `await`. QuickJS
// tells the first only through an Error's stack, which costs microseconds to make and parse, and
// the second not at all. ScriptGuest calls this on the script's thread.
#pragma once

#include <quickjs/quickjs.h>

#include <cstdint>
#include <optional>

#include "engine/js/quickjs/job_queue.h"

namespace tickwise::engine {

// A place in a function that has source. It holds no reference, so use it before any script runs.
struct CodePlace {
  JSAtom File() const;
  // From 1. Takes time in proportion to the code before it.
  int Line() const;

  JSValue function;
  const uint8_t* next_instruction;
};

// Walks from the innermost running function to the outermost, past native ones.
class CallStack {
 public:
  explicit CallStack(const JobQueue& jobs);

  std::optional<CodePlace> Next();

 private:
  const void* next_;
};

// If `handler` is a promise's handler that continues an async function: the place of its `await`.
std::optional<CodePlace> PlaceOfAwait(JSValue handler);

// If that function's first argument is a generator: where the generator is suspended.
std::optional<CodePlace> PlaceOfAwaitingGenerator(JSValue handler);

}  // namespace tickwise::engine
