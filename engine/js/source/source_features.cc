#include "engine/js/source/source_features.h"

#include <algorithm>
#include <initializer_list>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/syntax/mentions.h"

namespace tickwise::engine {
namespace {

using base::IsOneOf;
using base::SyntaxNode;
using base::SyntaxTree;

bool IsName(const SyntaxNode& node) { return node.type.find("identifier") != node.type.npos; }

// The member of `fs` that `call` calls; empty for any other call.
std::string_view FsFunctionOf(const SyntaxNode& call) {
  return call["function"]["object"].text == "fs" ? call["function"]["property"].text : "";
}

// The NAME of `const NAME = fs.openSync(...)` or of `fs.open(..., (error, NAME) => {...})`.
// Null for any other use of `open`.
const SyntaxNode* DescriptorFrom(const SyntaxNode& open) {
  const SyntaxNode& call = open.parent().parent();
  if (FsFunctionOf(call).data() != open.text.data()) return nullptr;
  const SyntaxNode* name = &call.parent()["name"];
  if (open.text == "open") {
    const SyntaxNode* callback = &call["arguments"].Child(0);
    while (callback->Next()) callback = &callback->Next();
    name = &(*callback)["parameters"].Child(1);
  } else if (call.parent().parent().parent().type == "export_statement") {
    return nullptr;
  }
  return name->type == "identifier" ? name : nullptr;
}

bool IsGivenBackToFs(const SyntaxNode& name) {
  return name.parent().type == "arguments" && &name == &name.parent().Child(0) &&
         IsOneOf(
             absl::StripSuffix(FsFunctionOf(name.parent().parent()), "Sync"),
             {"appendFile", "close", "fstat", "fsync", "read", "readFile", "write", "writeFile"});
}

// A descriptor's number differs between runs of Node, and nothing sees a number being used.
bool MayUseDescriptorNumber(const SyntaxTree& tree) {
  std::set<const SyntaxNode*> declarations;
  std::set<std::string_view> names;
  for (const SyntaxNode& node : tree.nodes()) {
    const bool is_key = IsName(node) || (node.is_token() && node.parent().role == "index");
    if (!is_key || !IsOneOf(node.text, {"open", "openSync"})) continue;
    const SyntaxNode* name = DescriptorFrom(node);
    if (name == nullptr) return true;
    declarations.insert(name);
    names.insert({name->text, "arguments"});
  }
  return std::ranges::any_of(tree.nodes(), [&](const SyntaxNode& node) {
    return IsName(node) && names.contains(node.text) && !declarations.contains(&node) &&
           !IsGivenBackToFs(node);
  });
}

// Getters, conversions, and methods with the name of one that lib/sorting.js trusts.
const std::initializer_list<std::string_view> kHiddenCallWords = {
    "Proxy",   "toPrimitive", "defineProperty", "defineProperties", "__defineGetter__",
    "get",     "toString",    "valueOf",        "charCodeAt",       "getTime",
    "indexOf", "toLowerCase", "toUpperCase",    "localeCompare"};

// Whether the script defines something that a harmless-looking expression may call.
bool DefinesHiddenCall(const SyntaxNode& node) {
  if (!node.is_token() || !IsOneOf(node.text, kHiddenCallWords)) return false;
  const bool reads_member = node.role == "property" && node.parent().type == "member_expression" &&
                            node.parent().role != "left";
  return !reads_member || IsOneOf(node.text, {"Proxy", "toPrimitive", "defineProperty",
                                              "defineProperties", "__defineGetter__"});
}

const std::initializer_list<std::string_view> kDescriptorReads = {"getOwnPropertyDescriptor",
                                                                  "getOwnPropertyDescriptors"};

bool ReadsDescriptor(const SyntaxNode& node) { return IsOneOf(node.text, kDescriptorReads); }

// A real timer has these as fields of its own. Ours inherit them, so `delete` does nothing.
const std::initializer_list<std::string_view> kTimerFields = {
    "_destroyed", "_idleStart", "_idleTimeout", "_onImmediate", "_onTimeout", "_repeat"};

bool DeletesTimerField(const SyntaxNode& node) {
  return node.type == "delete" && IsOneOf(node.parent()["argument"]["property"].text, kTimerFields);
}

bool IsAsyncIteration(const SyntaxNode& node) {
  if (node.type == "await") return node.parent().type == "for_in_statement";
  // `async *name` or `async function *`.
  return node.type == "async" && ((&node)[1].type == "*" || (&node)[2].type == "*");
}

template <bool (*kMatches)(const SyntaxNode&)>
bool AnyNode(const SyntaxTree& tree) {
  return std::ranges::any_of(tree.nodes(), kMatches);
}

bool IsAsync(const SyntaxNode& node) { return node.type == "async"; }
bool IsBareCatch(const SyntaxNode& node) {
  return node.type == "catch_clause" && !node["parameter"];
}
bool IsPrivateName(const SyntaxNode& node) { return node.type == "private_property_identifier"; }
bool IsOptionalChain(const SyntaxNode& node) {
  return IsOneOf(node.type, {"optional_chain", "??"});
}
bool IsLogicalAssignment(const SyntaxNode& node) {
  return IsOneOf(node.type, {"?\?=", "||=", "&&="});
}

struct Feature {
  std::string_view name;
  // A source that has the feature has one of these.
  std::initializer_list<std::string_view> words;
  bool (*is_in)(const SyntaxTree&);
};

const Feature kFeatures[] = {
    {"async", {"async"}, AnyNode<IsAsync>},
    {"asyncIteration", {"async", "await"}, AnyNode<IsAsyncIteration>},
    {"bareCatch", {"catch"}, AnyNode<IsBareCatch>},
    {"deletedTimerField", kTimerFields, AnyNode<DeletesTimerField>},
    {"descriptorNumber", {"open", "openSync"}, MayUseDescriptorNumber},
    {"hiddenCall", kHiddenCallWords, AnyNode<DefinesHiddenCall>},
    {"logicalAssignment", {"?\?=", "||=", "&&="}, AnyNode<IsLogicalAssignment>},
    {"optionalChaining", {"?.", "??"}, AnyNode<IsOptionalChain>},
    {"privateField", {"#"}, AnyNode<IsPrivateName>},
    {"propertyDescriptor", kDescriptorReads, AnyNode<ReadsDescriptor>},
};

// Whether a token that spells the name of a built-in seems to mean it.
bool MeansBuiltIn(const SyntaxNode& name) {
  if (absl::ascii_isupper(name.text[0]) || name.text == "globalThis") {
    return name.type == "identifier";
  }
  // A method is called, or tested for as in `Array.prototype.at` and `[].at`.
  const SyntaxNode& owner = name.parent()["object"];
  return name.type == "property_identifier" && owner &&
         (name.parent().role == "function" || IsOneOf(owner.type, {"array", "string"}) ||
          owner.text == "Object" || owner["property"].text == "prototype");
}

}  // namespace

bool MayHaveFeature(std::string_view text, std::string_view feature) {
  const Feature* listed = std::ranges::find(kFeatures, feature, &Feature::name);
  return listed != std::end(kFeatures) ? base::Mentions(text, listed->words)
                                       : base::Mentions(text, {feature});
}

bool HasFeature(const SyntaxTree& tree, std::string_view feature) {
  const Feature* listed = std::ranges::find(kFeatures, feature, &Feature::name);
  if (listed != std::end(kFeatures)) return listed->is_in(tree);
  return std::ranges::any_of(tree.nodes(), [&](const SyntaxNode& node) {
    return node.text == feature && MeansBuiltIn(node);
  });
}

}  // namespace tickwise::engine
