#include "engine/js/source/assigned_built_ins.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/syntax/mentions.h"

namespace tickwise::engine {
namespace {

const std::initializer_list<std::string_view> kBuiltInsInUse = {
    "Array", "Date",   "Error",  "Function",   "JSON",    "Map",
    "Math",  "Number", "Object", "Promise",    "Reflect", "RegExp",
    "Set",   "String", "Symbol", "Uint8Array", "WeakMap"};
constexpr std::string_view kNameCharacters =
    "$0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

std::string_view LastName(std::string_view text) {
  text = absl::StripTrailingAsciiWhitespace(text);
  return text.substr(text.find_last_not_of(kNameCharacters) + 1);
}

struct MemberChain {
  // Such as ".prototype.push"; empty for a bare name.
  std::string keys;
  bool is_assigned = false;
  bool is_followed_by_comma = false;
};

MemberChain ReadChain(std::string_view text) {
  MemberChain chain;
  while (absl::ConsumePrefix(&text, ".")) {
    const std::string_view name = text.substr(0, text.find_first_not_of(kNameCharacters));
    absl::StrAppend(&chain.keys, ".", name);
    text.remove_prefix(name.size());
  }
  if (text.starts_with('[')) {
    chain.keys += ".*";
    text.remove_prefix(text.find(']') + 1);
  }
  text = absl::StripLeadingAsciiWhitespace(text);
  chain.is_assigned = text.starts_with('=') && !text.starts_with("==") && !text.starts_with("=>");
  chain.is_followed_by_comma = text.starts_with(',');
  return chain;
}

// Not a variable that is being declared, nor a member of anything but the global object.
bool MeansGlobal(std::string_view before) {
  const bool is_member = absl::ConsumeSuffix(&before, ".");
  const std::string_view name = LastName(before);
  if (is_member)
    return name == "globalThis" || name == "global" || name == "window" || name == "self";
  return name != "const" && name != "let" && name != "var" &&
         !absl::StripTrailingAsciiWhitespace(before).ends_with(',');
}

bool IsFirstArgumentOfSetter(std::string_view before) {
  before = absl::StripTrailingAsciiWhitespace(before);
  return before.ends_with("Object.assign(") || before.ends_with("Reflect.set(");
}

}  // namespace

std::vector<std::string> FindAssignedBuiltIns(std::string_view text) {
  std::vector<std::string> found;
  // For `const proto = Array.prototype; proto.push = ...`.
  const auto follow_alias = [&](const base::Mention& built_in) {
    std::string_view before = absl::StripTrailingAsciiWhitespace(built_in.before);
    if (!absl::ConsumeSuffix(&before, "=") || LastName(before).empty()) return;
    base::FindMentions(text, {LastName(before)}, [&](const base::Mention& alias) {
      const MemberChain chain = ReadChain(alias.after);
      if (chain.is_assigned && !chain.keys.empty() && !alias.before.ends_with('.')) {
        found.push_back(absl::StrCat(built_in.word, ".prototype", chain.keys));
      }
      return false;
    });
  };
  base::FindMentions(text, kBuiltInsInUse, [&](const base::Mention& built_in) {
    const MemberChain chain = ReadChain(built_in.after);
    if (chain.is_assigned && (!chain.keys.empty() || MeansGlobal(built_in.before))) {
      found.push_back(absl::StrCat(built_in.word, chain.keys));
    } else if (IsFirstArgumentOfSetter(built_in.before) && chain.is_followed_by_comma) {
      found.push_back(absl::StrCat(built_in.word, chain.keys, ".*"));
    } else if (chain.keys == ".prototype") {
      follow_alias(built_in);
    }
    return false;
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace tickwise::engine
