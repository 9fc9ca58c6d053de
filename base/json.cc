#include "base/json.h"

#include <cmath>
#include <cstddef>

#include "absl/strings/str_format.h"
#include "utf8_validity.h"

namespace tickwise::base {

std::string ToJson(std::string_view text) {
  std::string json = "\"";
  while (true) {
    const size_t valid = utf8_range::SpanStructurallyValid(text);
    for (const char c : text.substr(0, valid)) {
      if (c == '"' || c == '\\') json += '\\';
      if (static_cast<unsigned char>(c) < ' ') {
        absl::StrAppendFormat(&json, "\\u%04x", c);
      } else {
        json += c;
      }
    }
    if (valid == text.size()) return json + '"';
    json += "\\ufffd";
    text.remove_prefix(valid + 1);
  }
}

std::string ToJson(double number) {
  return std::isfinite(number) ? absl::StrFormat("%.15g", number) : "null";
}

std::string ToJson(const JsonObject& object) { return absl::StrCat("{", object.fields(), "}"); }

}  // namespace tickwise::base
