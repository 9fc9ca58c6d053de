#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "engine/js/source/rewrites.h"

// A witness lists a run's readings of the clock. So a stored one replays only while the same loops
// count as plain.

namespace tickwise::engine {
namespace {

using base::IsOneOf;
using base::SyntaxNode;
using Nodes = std::span<const SyntaxNode>;

struct Clock {
  std::string_view spelling;
  // The object that lib/clocks.js checks to be the real clock.
  std::string_view owner;
  // `+` would join it as text.
  bool is_date_object = false;
};

constexpr auto kClocks = std::to_array<Clock>({
    {"Date . now ( )", "Date"},
    {"new Date ( ) . getTime ( )", "Date"},
    {"new Date ( ) . valueOf ( )", "Date"},
    {"( new Date ( ) ) . getTime ( )", "Date"},
    {"( new Date ) . getTime ( )", "Date"},
    {"Number ( new Date ( ) )", "Date"},
    {"+ new Date ( )", "Date"},
    {"+ new Date", "Date"},
    {"new Date ( )", "Date", true},
    {"new Date", "Date", true},
    {"performance . now ( )", "performance"},
    {"process . hrtime . bigint ( )", "process.hrtime"},
    {"hrtime . bigint ( )", "hrtime"},
});

// `const NAME = CLOCK + offset`.
struct Reading {
  const SyntaxNode* name;
  const Clock* clock;
  Nodes offset;
};

// A loop that lasts while `CLOCK - NAME < length`, or `CLOCK < NAME + length`.
struct Spin {
  const SyntaxNode* condition = nullptr;
  const SyntaxNode* name = nullptr;
  const Clock* clock = nullptr;
  Nodes length;
  bool inclusive = false;
  bool adds_to_name = false;
  bool calls_get_time = false;
  // `now = CLOCK`, if the loop's body reads the clock for the condition.
  const SyntaxNode* reading_in_body = nullptr;
};

// The tokens, on one line.
std::string Spelling(Nodes nodes) {
  std::string text;
  for (const SyntaxNode& node : nodes) {
    if (node.is_token()) absl::StrAppend(&text, text.empty() ? "" : " ", node.text);
  }
  return text;
}

const Clock* ClockOf(const SyntaxNode& expression) {
  constexpr size_t kMostNodes = 20;
  const Nodes nodes = expression.WithoutParentheses().subtree();
  if (nodes.size() > kMostNodes) return nullptr;
  const auto* found = std::ranges::find(kClocks, Spelling(nodes), &Clock::spelling);
  return found == kClocks.end() ? nullptr : found;
}

bool IsBinary(const SyntaxNode& node, std::initializer_list<std::string_view> operators) {
  return node.type == "binary_expression" && IsOneOf(node["operator"].text, operators);
}

// Whether it has no effects, and gives the same value every time.
bool IsArithmetic(Nodes nodes) {
  return std::ranges::all_of(nodes, [&](const SyntaxNode& node) {
    if (node.type == "call_expression") {
      const SyntaxNode& callee = node["function"];
      return IsOneOf(callee.text, {"BigInt", "Number"}) ||
             (callee["object"].text == "Math" && callee["property"].text != "random");
    }
    if (IsOneOf(node.type, {",", "||", "??"})) return &node.parent() != nodes.data();
    return !node.is_token() || node.type.ends_with("identifier") ||
           IsOneOf(node.type,
                   {"number", "this", "+", "-", "*", "/", "%", "**", ".", "(", ")", "[", "]"});
  });
}

// Takes `a + b - c` apart into `a` and `b - c`. Anything else has only a first part.
std::pair<const SyntaxNode&, Nodes> SplitSum(const SyntaxNode& sum) {
  const SyntaxNode* first = &sum;
  while (IsBinary(*first, {"+", "-"})) first = &(*first)["left"];
  if (first == &sum || !IsBinary(first->parent(), {"+"})) return {sum, {}};
  return {*first, {&first->Next(), &sum + sum.size}};
}

std::optional<Reading> ReadingOf(const SyntaxNode& declarator) {
  const SyntaxNode& value = declarator["value"];
  const auto [first, rest] = SplitSum(value);
  Reading reading{&declarator["name"], ClockOf(first), rest};
  if (reading.clock == nullptr && IsBinary(value, {"+"})) {
    reading = {reading.name, ClockOf(value["right"]), value["left"].subtree()};
  }
  const bool is_plain = reading.clock != nullptr && reading.name->type == "identifier" &&
                        (reading.offset.empty() || !reading.clock->is_date_object) &&
                        IsArithmetic(reading.offset);
  return is_plain ? std::optional(reading) : std::nullopt;
}

// Null unless `name` is being declared, and only this file can see it.
const SyntaxNode* ScopeOf(const SyntaxNode& name) {
  const SyntaxNode& declaration = name.parent().parent();
  const SyntaxNode* scope = &declaration.parent();
  if (name.role != "name" || name.parent().type != "variable_declarator" ||
      scope->type == "export_statement") {
    return nullptr;
  }
  if (declaration.type != "variable_declaration") {
    return scope->type.starts_with("switch_") ? &scope->parent() : scope;
  }
  const auto is_function = [](const SyntaxNode& node) {
    return node.type.find("function") != node.type.npos || node.type == "method_definition";
  };
  while (scope->parent() && !is_function(scope->parent())) scope = &scope->parent();
  return scope;
}

// What is left of a loop's body without its braces, if that is one statement at most.
const SyntaxNode& OnlyStatement(const SyntaxNode& body) {
  return body.type == "statement_block" && !body.Child(1) ? body.Child(0) : body;
}

bool DoesNothing(const SyntaxNode& statement) {
  return IsOneOf(statement.type, {"", "empty_statement", "continue_statement"}) &&
         !statement["label"];
}

std::optional<Spin> SpinOn(const SyntaxNode& condition, const SyntaxNode* reading_in_body) {
  const auto clock_of = [&](const SyntaxNode& node) {
    if (reading_in_body == nullptr) return ClockOf(node);
    const SyntaxNode& assignment = *reading_in_body;
    return node.text == assignment["left"].text ? ClockOf(assignment["right"]) : nullptr;
  };
  if (!IsBinary(condition, {"<", "<=", ">", ">="})) return std::nullopt;
  const std::string_view comparison = condition["operator"].text;
  const SyntaxNode& less = condition[comparison[0] == '<' ? "left" : "right"].WithoutParentheses();
  const SyntaxNode& more = condition[comparison[0] == '<' ? "right" : "left"].WithoutParentheses();

  Spin spin;
  spin.condition = &condition;
  spin.inclusive = comparison.ends_with('=');
  spin.reading_in_body = reading_in_body;
  if (IsBinary(less, {"-"})) {
    spin.clock = clock_of(less["left"]);
    spin.name = &less["right"];
    spin.length = more.subtree();
  } else {
    const auto [first, rest] = SplitSum(more);
    spin.clock = clock_of(less);
    spin.name = &first;
    spin.length = rest;
    spin.adds_to_name = !rest.empty();
  }
  const SyntaxNode& callee = (*spin.name)["function"];
  spin.calls_get_time = callee["property"].text == "getTime" && !callee.Next().Child(0);
  if (spin.calls_get_time) spin.name = &callee["object"];
  return spin.clock != nullptr && IsArithmetic(spin.length) ? std::optional(spin) : std::nullopt;
}

// Whether the loop does with the variable only what a Mark can stand in for.
bool Suits(const Spin& spin, const Reading& reading) {
  if (reading.clock->owner != spin.clock->owner) return false;
  return reading.clock->is_date_object ? spin.calls_get_time || !spin.adds_to_name
                                       : !spin.calls_get_time;
}

void Edit(const Reading& reading, Edits& edits) {
  edits.Wrap(reading.name->Next(), absl::StrCat(" __tickwise.mark(", reading.clock->owner, ", [",
                                                Spelling(reading.offset), "]) || "));
}

void Edit(const Spin& spin, Edits& edits) {
  const std::string is_mark = absl::StrCat(" __tickwise.isMark(", spin.name->text, ")");
  if (spin.reading_in_body != nullptr)
    edits.Wrap((*spin.reading_in_body)["right"], is_mark + " || ");
  edits.Wrap(*spin.condition,
             absl::StrCat(is_mark, " ? __tickwise.spin(", spin.name->text, ", [",
                          Spelling(spin.length), "], ", spin.inclusive ? "true" : "false", ", ",
                          spin.adds_to_name ? "true" : "false", ") : "));
}

class BusyWaitFinder {
 public:
  explicit BusyWaitFinder(const base::SyntaxTree& tree) {
    for (const SyntaxNode& node : tree.nodes()) {
      // Either could reach a variable unseen.
      if (node.type == "with_statement" || (node.role == "function" && node.text == "eval")) return;
      if (node.type.find("identifier") != node.type.npos && node.role != "property") {
        uses_[node.text].insert(&node);
      }
    }
    for (const SyntaxNode& node : tree.nodes()) {
      if (node.type == "variable_declarator") {
        const std::optional<Reading> reading = ReadingOf(node);
        const SyntaxNode* scope = reading ? ScopeOf(*reading->name) : nullptr;
        if (scope != nullptr) variables_[{scope, reading->name->text}].push_back(*reading);
      } else if (IsOneOf(node.type, {"while_statement", "do_statement", "for_statement"})) {
        if (const std::optional<Spin> spin = SpinOf(node)) spins_[spin->name] = *spin;
      }
    }
  }

  void Rewrite(Edits& edits) {
    // Inner scopes come first, and take their uses of a name away from the outer ones.
    for (const auto& [variable, readings] : std::views::reverse(variables_)) {
      const auto [scope, name] = variable;
      std::set<const SyntaxNode*>& all = uses_[name];
      for (const Reading& reading : readings) all.erase(reading.name);
      const std::vector uses(all.lower_bound(scope), all.lower_bound(scope + scope->size));
      for (const SyntaxNode* use : uses) all.erase(use);
      if (uses.empty() || !AreSpins(uses, readings)) continue;
      for (const Reading& reading : readings) Edit(reading, edits);
      for (const SyntaxNode* use : uses) Edit(spins_[use], edits);
    }
  }

 private:
  std::optional<Spin> SpinOf(const SyntaxNode& loop) {
    const SyntaxNode& condition = loop["condition"].WithoutParentheses();
    const SyntaxNode& statement = OnlyStatement(loop["body"]);
    if (DoesNothing(statement) && !loop["increment"]) return SpinOn(condition, nullptr);

    // `let now; do { now = CLOCK; } while (now ...)`, where nothing else uses `now`.
    const SyntaxNode& assignment = statement.Child(0);
    if (loop.type != "do_statement" || statement.type != "expression_statement" ||
        assignment.type != "assignment_expression") {
      return std::nullopt;
    }
    const std::set<const SyntaxNode*>& uses = uses_[assignment["left"].text];
    if (uses.size() != 3 || ScopeOf(**uses.begin()) == nullptr) return std::nullopt;
    return SpinOn(condition, &assignment);
  }

  bool AreSpins(const std::vector<const SyntaxNode*>& uses, const std::vector<Reading>& readings) {
    return std::ranges::all_of(uses, [&](const SyntaxNode* use) {
      const auto spin = spins_.find(use);
      return spin != spins_.end() && std::ranges::all_of(readings, [&](const Reading& reading) {
               return Suits(spin->second, reading);
             });
    });
  }

  // The tokens that spell each name, other than as a member.
  std::map<std::string_view, std::set<const SyntaxNode*>> uses_;
  // By scope and name.
  std::map<std::pair<const SyntaxNode*, std::string_view>, std::vector<Reading>> variables_;
  // By the token of the variable's name.
  std::map<const SyntaxNode*, Spin> spins_;
};

}  // namespace

std::vector<size_t> FindBusyWaits(std::string_view text) {
  const auto has_clock = [](std::string_view part) {
    return base::Mentions(part, {"Date", "performance", "hrtime"});
  };
  if (!has_clock(text)) return {};
  // The clock is in the head of a loop, or in the body of a `do`.
  return base::FindMentions(text, {"while", "for", "do"}, [&](const base::Mention& keyword) {
    constexpr size_t kLongestPart = 2000;
    const bool is_do = keyword.word == "do";
    const std::string_view part = keyword.after.substr(0, kLongestPart);
    return keyword.MayPrecede(is_do ? "{" : "(") &&
           has_clock(part.substr(0, part.find(is_do ? '}' : '{')));
  });
}

void RewriteBusyWaits(const base::SyntaxTree& tree, Edits& edits) {
  BusyWaitFinder(tree).Rewrite(edits);
}

}  // namespace tickwise::engine
