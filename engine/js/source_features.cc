#include "engine/js/source_features.h"

#include <algorithm>

namespace tickwise {
namespace {

std::string_view FeatureOfMember(const Tokens& tokens, int at) {
  if (tokens.Is(at, "stack") && !tokens.Is(at - 2, "this") &&
      !tokens.IsAnyOf(at + 2, {"push", "pop"})) {
    return "stack";
  }
  if (tokens[at].text.starts_with("toLocale") || tokens.Is(at, "localeCompare")) return "locale";
  if (tokens.IsAnyOf(at, {"getHours", "getDate", "getDay", "getMonth", "getFullYear",
                          "getTimezoneOffset", "toDateString", "toTimeString"})) {
    return "timeZone";
  }
  return "";
}

std::string_view FeatureAt(const Tokens& tokens, int at) {
  const Token& token = tokens[at];
  if (token.kind == Token::Kind::kPunctuator) {
    if (tokens.IsAnyOf(at, {"?.", "??"})) return "optionalChaining";
    return tokens.IsAnyOf(at, {"?\?=", "||=", "&&="}) ? "logicalAssignment" : "";
  }
  if (token.kind != Token::Kind::kWord) return "";
  if (token.text.starts_with('#')) return "privateField";
  if (tokens.IsMember(at)) return FeatureOfMember(tokens, at);
  if (tokens.Spell(at, "for await") || tokens.Spell(at, "async *") ||
      tokens.Spell(at, "async function *")) {
    return "asyncIteration";
  }
  if (tokens.Is(at, "async")) return "async";
  if (tokens.Spell(at, "catch {")) return "bareCatch";
  return tokens.IsAnyOf(at, {"WeakRef", "FinalizationRegistry"}) ? "weakReference" : "";
}

}  // namespace

std::vector<std::string_view> FindSourceFeatures(const Tokens& tokens) {
  std::vector<std::string_view> features;
  for (int at = 0; at < tokens.size(); ++at) {
    const std::string_view feature = FeatureAt(tokens, at);
    if (!feature.empty() && std::ranges::find(features, feature) == features.end()) {
      features.push_back(feature);
    }
  }
  return features;
}

}  // namespace tickwise
