#include "base/modules/package_json.h"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/text.h"

namespace tickwise::base {
namespace {

// Conditions are tried in the order in which they are written.
using Json = nlohmann::ordered_json;
using Kind = PackageTarget::Kind;

// Deeper values are dropped, which bounds every recursion.
constexpr int kMostNesting = 32;

bool LeavesPackage(std::string_view path) {
  for (const std::string_view part : absl::StrSplit(path, absl::ByAnyChar("/\\"))) {
    if (part == "." || part == ".." || absl::AsciiStrToLower(part) == "node_modules") return true;
  }
  return false;
}

// Node's PACKAGE_TARGET_RESOLVE.
struct TargetReader {
  PackageTarget Read(const Json& target) const {
    if (target.is_string()) return ReadText(target.get_ref<const std::string&>());
    if (target.is_array()) return ReadAlternatives(target);
    if (!target.is_object()) return {target.is_null() ? Kind::kHidden : Kind::kInvalid, ""};
    for (auto each = target.begin(); each != target.end(); ++each) {
      if (each.key() != "default" && std::ranges::count(conditions, each.key()) == 0) continue;
      PackageTarget found = Read(each.value());
      if (found.kind != Kind::kUnmatched) return found;
    }
    return {};
  }

  PackageTarget ReadAlternatives(const Json& targets) const {
    PackageTarget failure{targets.empty() ? Kind::kHidden : Kind::kUnmatched, ""};
    for (const Json& each : targets) {
      PackageTarget found = Read(each);
      if (found.kind == Kind::kFound) return found;
      if (found.kind != Kind::kUnmatched) failure = std::move(found);
    }
    return failure;
  }

  PackageTarget ReadText(std::string_view text) const {
    const bool is_valid = text.starts_with("./")
                              ? !LeavesPackage(text.substr(2)) && !LeavesPackage(star.value_or(""))
                              : allows_packages && !text.starts_with("../") &&
                                    !text.starts_with('/') && text.find(':') == text.npos;
    if (!is_valid) return {Kind::kInvalid, std::string(text)};
    return {Kind::kFound, star ? absl::StrReplaceAll(text, {{"*", *star}}) : std::string(text)};
  }

  std::span<const std::string_view> conditions;
  bool allows_packages = false;
  // What the `*` of the key stood for.
  std::optional<std::string_view> star;
};

// Of the patterns that fit, the longest before its `*` wins, and then the longest in all.
PackageTarget MatchKey(const Json& map, std::string_view name, TargetReader reader) {
  const Json* best = nullptr;
  std::pair<size_t, size_t> best_rank;
  for (auto each = map.begin(); each != map.end(); ++each) {
    const std::string_view key = each.key();
    const size_t star = key.find('*');
    if (star == key.npos && key == name) {
      reader.star.reset();
      return reader.Read(each.value());
    }
    const std::pair rank(star, key.size());
    if (star == key.npos || star != key.rfind('*') || name.size() < key.size() ||
        !name.starts_with(key.substr(0, star)) || !name.ends_with(key.substr(star + 1)) ||
        rank <= best_rank) {
      continue;
    }
    best = &each.value();
    best_rank = rank;
    reader.star = name.substr(star, name.size() - key.size() + 1);
  }
  return best == nullptr ? PackageTarget() : reader.Read(*best);
}

}  // namespace

struct PackageJson::Fields {
  const Json* Find(const char* field) const {
    const auto found = json.find(field);
    return found == json.end() || found->is_null() ? nullptr : &*found;
  }

  Json json;
};

PackageJson::PackageJson(std::string_view text)
    : fields_(std::make_shared<const Fields>(
          Fields{.json = Json::parse(
                     WithoutByteOrderMark(text),
                     [](int depth, Json::parse_event_t, Json&) { return depth <= kMostNesting; },
                     /*allow_exceptions=*/false)})) {}

bool PackageJson::is_valid() const { return !fields_->json.is_discarded(); }

std::string PackageJson::Text(const char* field) const {
  const Json* value = fields_->Find(field);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

bool PackageJson::Has(const char* field) const { return fields_->Find(field) != nullptr; }

PackageTarget PackageJson::Match(std::string_view name,
                                 std::span<const std::string_view> conditions) const {
  const bool is_import = name.starts_with('#');
  const Json* map = fields_->Find(is_import ? "imports" : "exports");
  if (map == nullptr) return {};
  const TargetReader reader{conditions, is_import, std::nullopt};
  const bool has_names = map->is_object() && !map->empty() && map->begin().key()[0] == name[0];
  if (has_names) return MatchKey(*map, name, reader);
  // Anything else is short for {".": it}.
  return name == "." ? reader.Read(*map) : PackageTarget();
}

}  // namespace tickwise::base
