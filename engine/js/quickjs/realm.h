// A Realm is a QuickJS runtime with Node's or a page's globals in place. It is booted once, and
// each run borrows it in exactly that state. Any thread may borrow one, and then uses it alone,
// inside RunOnScriptStack.
#pragma once

#include <quickjs/quickjs.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "engine/js/quickjs/heap.h"
#include "engine/js/quickjs/job_queue.h"

namespace tickwise::engine {

// A module's bytecode or a text, by its path below lib/ without the ending. Empty if there is none.
std::string_view FindLibraryFile(std::string_view name);

class Realm {
 public:
  struct Platform {
    // The library module that sets up the globals and gives the hooks. No guest exists yet.
    std::string_view boot_module;
    // Adds native functions to `require('binding')`.
    void (*bind)(JSContext* context, JSValue binding);
  };

  struct GiveBack {
    void operator()(Realm* realm) const;
  };
  using Lease = std::unique_ptr<Realm, GiveBack>;

  // Thread-safe. A profile's name must always come with the same platform.
  static Lease Borrow(const Platform& platform, std::string_view profile);

  Realm(const Platform& platform, std::string_view profile);

  JSRuntime* runtime() const { return runtime_; }
  JSContext* context() const { return context_; }
  // What the boot module exports.
  JSValue hooks() const { return hooks_; }
  Heap& heap() { return heap_; }
  const JobQueue& jobs() const { return jobs_; }

 private:
  static JSValue Library(JSContext* context, JSValue receiver, int count, JSValue* arguments);
  void Preload();

  std::string profile_;
  Heap heap_;
  JSRuntime* runtime_;
  JSContext* context_;
  JobQueue jobs_;
  JSValue hooks_ = JS_UNDEFINED;
  // Library modules that earlier runs needed are read into the saved state, but not run.
  std::map<std::string, JSValue, std::less<>> preloaded_;
  std::set<std::string> to_preload_;
};

}  // namespace tickwise::engine
