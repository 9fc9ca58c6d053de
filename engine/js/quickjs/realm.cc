#include "engine/js/quickjs/realm.h"

#include <array>
#include <cstddef>
#include <mutex>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/container/flat_hash_map.h"
#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "engine/js/quickjs/bytecode.h"
#include "engine/js/quickjs/library.h"
#include "engine/js/quickjs/script_stack.h"
#include "engine/js/quickjs/values.h"

namespace tickwise::engine {
namespace {

// Most runs end before they allocate this much, and so never pay for a garbage collection.
constexpr size_t kFirstCollectionAt = size_t{32} << 20;
constexpr size_t kMostIdleRealms = 32;

struct IdleRealms {
  std::mutex mutex;
  std::multimap<std::string, std::unique_ptr<Realm>, std::less<>> by_profile;
};

IdleRealms& Idle() {
  static absl::NoDestructor<IdleRealms> idle;
  return *idle;
}

}  // namespace

// compile_library.cc writes the bundle.
std::string_view FindLibraryFile(std::string_view name) {
  static const absl::NoDestructor modules([] {
    absl::flat_hash_map<std::string_view, std::string_view> found;
    for (std::string_view rest = JsLibrary().front().contents; !rest.empty();) {
      const size_t space = rest.find(' ');
      const size_t newline = rest.find('\n');
      size_t size = 0;
      CHECK(absl::SimpleAtoi(rest.substr(space, newline - space), &size));
      found[rest.substr(0, space)] = rest.substr(newline + 1, size);
      rest.remove_prefix(newline + 1 + size);
    }
    return found;
  }());
  const auto found = modules->find(name);
  return found == modules->end() ? "" : found->second;
}

Realm::Lease Realm::Borrow(const Platform& platform, std::string_view profile) {
  std::unique_ptr<Realm> realm;
  {
    const std::scoped_lock lock(Idle().mutex);
    const auto found = Idle().by_profile.find(profile);
    if (found != Idle().by_profile.end()) {
      realm = std::move(Idle().by_profile.extract(found).mapped());
    }
  }
  if (realm == nullptr) realm = std::make_unique<Realm>(platform, profile);
  JS_UpdateStackTop(realm->runtime_);
  if (!realm->to_preload_.empty()) realm->Preload();
  return Lease(realm.release());
}

void Realm::GiveBack::operator()(Realm* realm) const {
  std::unique_ptr<Realm> owner(realm);
  realm->heap_.Restore();
  const std::scoped_lock lock(Idle().mutex);
  if (Idle().by_profile.size() < kMostIdleRealms) {
    Idle().by_profile.emplace(realm->profile_, std::move(owner));
  }
}

Realm::Realm(const Platform& platform, std::string_view profile)
    : profile_(profile),
      runtime_(heap_.NewRuntime()),
      context_(JS_NewContext(runtime_)),
      jobs_(context_, heap_) {
  JS_SetRuntimeOpaque(runtime_, this);
  JS_SetMaxStackSize(runtime_, kScriptStackSize);
  JS_SetGCThreshold(runtime_, kFirstCollectionAt);

  const JSValue binding = JS_NewObject(context_);
  JS_SetPropertyStr(context_, binding, "profile", NewString(context_, profile));
  JS_SetPropertyStr(context_, binding, "library", JS_NewCFunction(context_, Library, "library", 1));
  platform.bind(context_, binding);

  const JSValue loader = ReadBytecode(context_, FindLibraryFile("loader"));
  std::array arguments = {binding, NewString(context_, platform.boot_module)};
  const JSValue module = JS_NewObject(context_);
  std::array loader_arguments = {JS_UNDEFINED, module};
  JS_Call(context_, loader, JS_UNDEFINED, loader_arguments.size(), loader_arguments.data());
  hooks_ = JS_Call(context_, JS_GetPropertyStr(context_, module, "exports"), JS_UNDEFINED,
                   arguments.size(), arguments.data());
  if (JS_IsException(hooks_)) {
    const Local error(context_, JS_GetException(context_));
    CHECK(false) << Text(context_, error.get()).view()
                 << Text(context_, error.Property("stack").get()).view();
  }
  to_preload_.clear();
  heap_.Save();
}

JSValue Realm::Library(JSContext* context, JSValue /*receiver*/, int /*count*/,
                       JSValue* arguments) {
  Realm& realm = *static_cast<Realm*>(JS_GetRuntimeOpaque(JS_GetRuntime(context)));
  const Text name(context, arguments[0]);
  const auto found = realm.preloaded_.find(name.view());
  if (found != realm.preloaded_.end()) return JS_DupValue(context, found->second);
  const std::string_view bytes = FindLibraryFile(name.view());
  if (bytes.empty()) return JS_UNDEFINED;
  realm.to_preload_.emplace(name.view());
  return ReadBytecode(context, bytes);
}

void Realm::Preload() {
  heap_.Record();
  const std::set<std::string> names = std::exchange(to_preload_, {});
  for (const std::string& name : names) {
    preloaded_[name] = ReadBytecode(context_, FindLibraryFile(name));
  }
  const Local run_early(context_, JS_GetPropertyStr(context_, hooks_, "runEarly"));
  if (JS_IsFunction(context_, run_early.get()) != 0) {
    JSValue list = NewStringArray(context_, names);
    CHECK(!JS_IsException(JS_Call(context_, run_early.get(), JS_UNDEFINED, 1, &list)));
  }
  heap_.Save();
}

}  // namespace tickwise::engine
