// The fields of a package.json that decide which file a specifier means, and how it is loaded.
// ModuleResolver reads them. One never changes, and any thread may use it.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tickwise::base {

// What `exports` or `imports` makes of a name.
struct PackageTarget {
  enum class Kind : uint8_t {
    // `text` is a path from the package's folder, or for `imports` perhaps another package.
    kFound,
    // No key or no condition fits.
    kUnmatched,
    // The target is null.
    kHidden,
    // It is malformed, or leads out of the package.
    kInvalid,
  };

  Kind kind = Kind::kUnmatched;
  std::string text;
};

class PackageJson {
 public:
  explicit PackageJson(std::string_view text);

  // If not, it has no fields.
  bool is_valid() const;
  // Empty unless that field is a string.
  std::string Text(const char* field) const;
  bool Has(const char* field) const;

  // `name` is "." or "./part" for `exports`, and "#name" for `imports`.
  PackageTarget Match(std::string_view name, std::span<const std::string_view> conditions) const;

 private:
  struct Fields;
  std::shared_ptr<const Fields> fields_;
};

}  // namespace tickwise::base
