#include "engine/js/source/readers.h"

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "base/text.h"
#include "engine/js/quickjs/realm.h"
#include "engine/js/quickjs/values.h"

namespace tickwise::engine {
namespace {

constexpr Realm::Platform kReaders = {.boot_module = "readers/boot",
                                      .bind = [](JSContext*, JSValue) {}};

// It runs on top of the script's frames, within the room that they leave spare.
constexpr size_t kStackSize = size_t{1536} << 10;

// The parser backtracks, so nested generics can take forever. Work is counted and not timed, so
// that a source always gives the same result. A poll stands for 10,000 calls and jumps.
constexpr size_t kPollsOfAnySource = 150;
constexpr size_t kBytesPerPoll = 20;

// Gives `use` what the hook returned, or else the exception.
void CallReader(const char* hook, std::string_view source, bool flag,
                absl::FunctionRef<void(JSContext*, const Local&)> use) {
  const Realm::Lease realm = Realm::Borrow(kReaders, "readers");
  JSContext* context = realm->context();
  size_t polls_left = kPollsOfAnySource + source.size() / kBytesPerPoll;
  JS_SetMaxStackSize(realm->runtime(), kStackSize);
  JS_SetInterruptHandler(
      realm->runtime(),
      [](JSRuntime*, void* opaque) {
        size_t& left = *static_cast<size_t*>(opaque);
        return left == 0 || --left == 0 ? 1 : 0;
      },
      &polls_left);
  std::array arguments = {NewString(context, base::WithoutByteOrderMark(source)),
                          JS_NewBool(context, flag ? 1 : 0)};
  use(context, Local(context, JS_Call(context, JS_GetPropertyStr(context, realm->hooks(), hook),
                                      JS_UNDEFINED, arguments.size(), arguments.data())));
}

std::vector<std::string> StringsOf(JSContext* context, const Local& array) {
  std::vector<std::string> strings;
  for (uint32_t index = 0;; ++index) {
    const Local each(context, JS_GetPropertyUint32(context, array.get(), index));
    if (!JS_IsString(each.get())) return strings;
    strings.emplace_back(Text(context, each.get()).view());
  }
}

}  // namespace

ErasedSource EraseTypes(std::string_view source, bool to_common_js) {
  ErasedSource erased;
  CallReader("eraseTypes", source, to_common_js, [&](JSContext* context, const Local& result) {
    if (result.threw()) {
      erased.error = "1:1: this TypeScript is too large or too deeply nested for Tickwise to read";
    } else if (JS_IsString(result.get())) {
      erased.error = Text(context, result.get()).view();
    } else {
      erased.text = Text(context, result.Property("text").get()).view();
      erased.needs_compiler = JS_ToBool(context, result.Property("needsCompiler").get()) > 0;
    }
  });
  return erased;
}

CommonJsExports FindCommonJsExports(std::string_view source) {
  CommonJsExports found;
  CallReader("findExports", source, false, [&](JSContext* context, const Local& result) {
    // Node, too, takes a file that the lexer refuses to have no names.
    if (result.threw()) return;
    found.names = StringsOf(context, result.Property("exports"));
    found.reexports = StringsOf(context, result.Property("reexports"));
  });
  return found;
}

}  // namespace tickwise::engine
