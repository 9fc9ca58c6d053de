#include "engine/js/source/source_features.h"

#include <algorithm>
#include <array>
#include <span>

#include "engine/js/source/descriptor_uses.h"
#include "engine/js/source/powers.h"

namespace tickwise::engine {
namespace {

// Newer built-ins that our own library uses, and so cannot remove from an older runtime.
constexpr auto kNewerMembers = std::to_array<std::string_view>(
    {"at", "findLast", "findLastIndex", "flat", "flatMap", "fromEntries", "hasOwn", "isWellFormed",
     "matchAll", "replaceAll", "toReversed", "toSorted", "toSpliced", "toWellFormed", "trimEnd",
     "trimStart"});
constexpr auto kNewerGlobals =
    std::to_array<std::string_view>({"AggregateError", "BigInt", "globalThis"});

// A view that outlives the source; empty if `word` is not listed.
std::string_view ListedWord(std::span<const std::string_view> words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? "" : *found;
}

std::string_view FeatureOfMember(const base::Tokens& tokens, int at) {
  if (tokens.Is(at, "stack") && !tokens.Is(at - 2, "this") &&
      !tokens.IsAnyOf(at + 2, {"push", "pop"})) {
    return "stack";
  }
  if (tokens[at].text.starts_with("toLocale") || tokens.Is(at, "localeCompare")) return "locale";
  if (tokens.IsAnyOf(at, {"getHours", "getDate", "getDay", "getMonth", "getFullYear",
                          "getTimezoneOffset", "toDateString", "toTimeString", "getMinutes",
                          "setHours", "setDate", "setMonth", "setFullYear"})) {
    return "timeZone";
  }
  // It is called, or tested for as in `Array.prototype.at` and `[].at`.
  const bool is_built_in =
      tokens.Is(at + 1, "(") || tokens.IsAnyOf(at - 2, {"prototype", "Object"}) ||
      tokens.Spell(at - 3, "[ ]") || (at >= 2 && tokens[at - 2].kind == base::Token::Kind::kString);
  return is_built_in ? ListedWord(kNewerMembers, tokens[at].text) : "";
}

// Whether the script defines something that a harmless-looking expression may call.
bool DefinesHiddenCall(const base::Tokens& tokens, int at) {
  if (tokens.IsAnyOf(
          at, {"Proxy", "toPrimitive", "defineProperty", "defineProperties", "__defineGetter__"})) {
    return true;
  }
  // Getters and conversions, and the methods that lib/sorting.js trusts.
  return tokens.IsAnyOf(at, {"get", "toString", "valueOf", "charCodeAt", "getTime", "indexOf",
                             "localeCompare", "toLowerCase", "toUpperCase"}) &&
         (!tokens.IsMember(at) || tokens.Is(at + 1, "="));
}

std::string_view FeatureAt(const base::Tokens& tokens, int at) {
  const base::Token& token = tokens[at];
  if (token.kind == base::Token::Kind::kPunctuator) {
    if (tokens.IsAnyOf(at, {"**", "**="}) && !CanWatchPower(tokens, at)) return "inexactPower";
    if (tokens.IsAnyOf(at, {"?.", "??"})) return "optionalChaining";
    return tokens.IsAnyOf(at, {"?\?=", "||=", "&&="}) ? "logicalAssignment" : "";
  }
  if (token.kind != base::Token::Kind::kWord) return "";
  if (token.text.starts_with('#')) return "privateField";
  if (tokens.IsAnyOf(at, {"getOwnPropertyDescriptor", "getOwnPropertyDescriptors"}))
    return "propertyDescriptor";
  if (DefinesHiddenCall(tokens, at)) return "hiddenCall";
  if (tokens.IsMember(at)) return FeatureOfMember(tokens, at);
  if (tokens.Spell(at, "for await") || tokens.Spell(at, "async *") ||
      tokens.Spell(at, "async function *")) {
    return "asyncIteration";
  }
  if (tokens.Spell(at, "yield *")) return "delegation";
  if (tokens.Is(at, "async")) return "async";
  if (tokens.Is(at, "eval") || tokens.Spell(at, "Function (")) return "unreadCode";
  if (tokens.Spell(at, "catch {")) return "bareCatch";
  if (tokens.IsAnyOf(at, {"WeakRef", "FinalizationRegistry"})) return "weakReference";
  return ListedWord(kNewerGlobals, token.text);
}

}  // namespace

std::vector<std::string_view> FindSourceFeatures(const base::Tokens& tokens) {
  std::vector<std::string_view> features;
  for (int at = 0; at < tokens.size(); ++at) {
    const std::string_view feature = FeatureAt(tokens, at);
    if (!feature.empty() && std::ranges::find(features, feature) == features.end()) {
      features.push_back(feature);
    }
  }
  if (std::ranges::find(features, "asyncIteration") == features.end()) {
    std::erase(features, "delegation");
  }
  if (!tokens.balanced()) features.emplace_back("unreadCode");
  if (MayUseDescriptorNumber(tokens)) features.emplace_back("descriptorNumber");
  return features;
}

}  // namespace tickwise::engine
