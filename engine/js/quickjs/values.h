// Small wrappers over QuickJS's C API that release values and convert arguments. The guests and the
// native functions use them, on the thread that has borrowed the realm.
#pragma once

#include <quickjs/quickjs.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tickwise::engine {

// Owns one reference to a value.
class Local {
 public:
  Local(JSContext* context, JSValue value) : context_(context), value_(value) {}
  ~Local() { JS_FreeValue(context_, value_); }
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;

  JSValue get() const { return value_; }
  JSValue Release() { return std::exchange(value_, JS_UNDEFINED); }
  bool threw() const { return JS_IsException(value_); }
  Local Property(const char* name) const {
    return {context_, JS_GetPropertyStr(context_, value_, name)};
  }

 private:
  JSContext* context_;
  JSValue value_;
};

// A value as UTF-8; empty if converting it throws.
class Text {
 public:
  Text(JSContext* context, JSValue value)
      : context_(context), data_(JS_ToCStringLen(context, &size_, value)) {}
  ~Text() { JS_FreeCString(context_, data_); }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  std::string_view view() const { return data_ == nullptr ? "" : std::string_view(data_, size_); }

 private:
  JSContext* context_;
  size_t size_ = 0;
  const char* data_;
};

inline JSValue NewString(JSContext* context, std::string_view text) {
  return JS_NewStringLen(context, text.data(), text.size());
}

template <typename Strings>
JSValue NewStringArray(JSContext* context, const Strings& strings) {
  JSValue array = JS_NewArray(context);
  uint32_t index = 0;
  for (const auto& text : strings) {
    JS_DefinePropertyValueUint32(context, array, index++, NewString(context, text), JS_PROP_C_W_E);
  }
  return array;
}

// One call of a native function. The conversions are for arguments that our own library passes.
struct NativeCall {
  JSContext* context;
  JSValue receiver;
  std::span<JSValue> arguments;

  JSValue operator[](size_t index) const {
    return index < arguments.size() ? arguments[index] : JS_UNDEFINED;
  }
  std::span<JSValue> From(size_t index) const {
    return index < arguments.size() ? arguments.subspan(index) : std::span<JSValue>();
  }
  bool Bool(size_t index) const { return JS_ToBool(context, (*this)[index]) > 0; }
  int32_t Int(size_t index) const {
    int32_t value = 0;
    JS_ToInt32(context, &value, (*this)[index]);
    return value;
  }
  double Number(size_t index) const {
    double value = std::numeric_limits<double>::quiet_NaN();
    JS_ToFloat64(context, &value, (*this)[index]);
    return value;
  }
  std::string String(size_t index) const {
    return std::string(Text(context, (*this)[index]).view());
  }
};

}  // namespace tickwise::engine
