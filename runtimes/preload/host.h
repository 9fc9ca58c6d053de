// What the preloaded library uses of the Node process that loads it. The rest of the library calls
// these, on Node's main thread and the pool's.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

// Every Node exports libuv for its add-ons. The structs stay opaque, since their layouts vary, and
// the symbols are weak, since a version manager's shell script gets the library too.
extern "C" {
[[gnu::weak]] void* uv_default_loop();
[[gnu::weak]] int uv_loop_init(void* loop);
[[gnu::weak]] int uv_run(void* loop, int mode);
[[gnu::weak]] uint64_t uv_now(const void* loop);
[[gnu::weak]] int uv_backend_fd(const void* loop);
[[gnu::weak]] int uv_backend_timeout(const void* loop);
[[gnu::weak]] int uv_async_init(void* loop, void* async, void (*callback)(void*));
[[gnu::weak]] int uv_async_send(void* async);
[[gnu::weak]] void uv_unref(void* handle);
[[gnu::weak]] int uv_queue_work(void* loop, void* request, void (*work)(void*),
                                void (*done)(void*, int));
}

// The C library's own version of a function that hooks.cc replaces.
#define TICKWISE_REAL(function)                                                                    \
  [] {                                                                                             \
    static const auto real = reinterpret_cast<decltype(&::function)>(dlsym(RTLD_NEXT, #function)); \
    return real;                                                                                   \
  }()

// The same where glibc keeps an older function of that name, which dlsym may return.
#define TICKWISE_REAL_VERSION(function, version)                                        \
  [] {                                                                                  \
    static const auto real =                                                            \
        reinterpret_cast<decltype(&::function)>(dlvsym(RTLD_NEXT, #function, version)); \
    return real;                                                                        \
  }()

namespace tickwise::preload {

// Room for any of libuv's handles or requests, or for a loop.
struct alignas(std::max_align_t) UvStorage {
  std::byte bytes[4096];
};

}  // namespace tickwise::preload
