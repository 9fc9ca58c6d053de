// Writes the JSON of reports, which the commands and the harness build on any thread. Unlike
// Protobuf's mapping, it keeps 64-bit numbers as numbers.
#pragma once

#include <concepts>
#include <ranges>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace tickwise::base {

class JsonObject;

// Bytes that are not UTF-8 become U+FFFD.
std::string ToJson(std::string_view text);
std::string ToJson(double number);
std::string ToJson(const JsonObject& object);

template <std::integral T>
std::string ToJson(T value) {
  if constexpr (std::same_as<T, bool>) return value ? "true" : "false";
  return absl::StrCat(value);
}

template <std::ranges::range List>
  requires(!std::convertible_to<List, std::string_view>)
std::string ToJson(const List& list) {
  std::string elements;
  for (const auto& element : list) {
    absl::StrAppend(&elements, elements.empty() ? "" : ",", ToJson(element));
  }
  return absl::StrCat("[", elements, "]");
}

// Keeps its fields in the order in which they are added.
class JsonObject {
 public:
  template <typename T>
  JsonObject& Add(std::string_view name, const T& value) {
    absl::StrAppend(&fields_, fields_.empty() ? "" : ",", ToJson(name), ":", ToJson(value));
    return *this;
  }

  // Without the braces, for an object that is written in parts.
  const std::string& fields() const { return fields_; }

 private:
  std::string fields_;
};

}  // namespace tickwise::base
