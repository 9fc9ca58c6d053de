#include "engine/js/quickjs/script_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstring>
#include <memory>
#include <utility>

#include "absl/log/check.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace tickwise::engine {
namespace {

// Native functions do not check QuickJS's limit, so they get room beyond it.
constexpr size_t kMappedSize = kScriptStackSize + (size_t{2} << 20);
constexpr size_t kGuardSize = size_t{64} << 10;
// V8 has just under 1 MiB, and its values are half the size of QuickJS's.
constexpr size_t kSafeDepth = size_t{2} << 20;
// These bytes below the safe depth stay zero unless calls reach them.
constexpr size_t kTripwireSize = size_t{16} << 10;

struct Unmap {
  void operator()(char* memory) const { munmap(memory, kMappedSize); }
};
using Stack = std::unique_ptr<char, Unmap>;

thread_local Stack idle_stack;
// What Enter is to call, since makecontext cannot pass a pointer.
thread_local const absl::FunctionRef<void()>* starting = nullptr;

Stack MapStack() {
  void* memory =
      mmap(nullptr, kMappedSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  PCHECK(memory != MAP_FAILED);
  PCHECK(mprotect(memory, kGuardSize, PROT_NONE) == 0);
  return Stack(static_cast<char*>(memory));
}

#ifdef __SANITIZE_ADDRESS__
// ASan must be told of each change of stack. It frees this stack's frames before the return.
[[gnu::no_sanitize_address]] void Enter() {
  const void* callers_stack = nullptr;
  size_t size = 0;
  __sanitizer_finish_switch_fiber(nullptr, &callers_stack, &size);
  (*starting)();
  __sanitizer_start_switch_fiber(nullptr, callers_stack, size);
}

// Not swapcontext, of which ASan warns on standard error even when it is told.
void Switch(ucontext_t& caller, const ucontext_t& callee) {
  void* frames = nullptr;
  volatile bool is_back = false;
  PCHECK(getcontext(&caller) == 0);
  if (!is_back) {
    is_back = true;
    __sanitizer_start_switch_fiber(&frames, callee.uc_stack.ss_sp, callee.uc_stack.ss_size);
    PCHECK(setcontext(&callee) == 0);
  }
  __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}
#else
void Enter() { (*starting)(); }

void Switch(ucontext_t& caller, const ucontext_t& callee) {
  PCHECK(swapcontext(&caller, &callee) == 0);
}
#endif

void RunOn(char* stack, absl::FunctionRef<void()> run) {
  ucontext_t caller{};
  ucontext_t callee{};
  PCHECK(getcontext(&callee) == 0);
  callee.uc_stack.ss_sp = stack;
  callee.uc_stack.ss_size = kMappedSize;
  callee.uc_link = &caller;
  starting = &run;
  makecontext(&callee, Enter, 0);
  Switch(caller, callee);
  starting = nullptr;
}

}  // namespace

void RunOnScriptStack(World& world, absl::FunctionRef<void()> run) {
  Stack stack = idle_stack != nullptr ? std::move(idle_stack) : MapStack();
  RunOn(stack.get(), run);
  const char* tripwire = stack.get() + kMappedSize - kSafeDepth - kTripwireSize;
  if (tripwire[0] == 0 && std::memcmp(tripwire, tripwire + 1, kTripwireSize - 1) == 0) {
    idle_stack = std::move(stack);
  } else {
    world.NoteGap("the script recurses deeply, and V8's stack fills at another depth");
  }
}

}  // namespace tickwise::engine
