#include "engine/js/source/busy_wait.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

// Tokens from `begin` up to `end`.
struct TokenRange {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin >= end; }
  bool Contains(int index) const { return begin <= index && index < end; }
  auto operator<=>(const TokenRange&) const = default;
};

struct ClockSpelling {
  std::string_view words;
  // The object that lib/clocks.js checks to be the real clock.
  std::string_view clock;
  // `+` would join it as text.
  bool is_date_object = false;
};

constexpr std::array<ClockSpelling, 13> kClockSpellings = {{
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
}};

// `const NAME = CLOCK + offset`.
struct Reading {
  int name = 0;
  const ClockSpelling* spelling = nullptr;
  TokenRange offset;
  TokenRange scope;
};

// A loop that lasts while `CLOCK - NAME < length`.
struct Spin {
  TokenRange condition;
  int name = 0;
  const ClockSpelling* spelling = nullptr;
  TokenRange length;
  bool inclusive = false;
  bool adds_to_name = false;
  bool calls_get_time = false;
  // The clock, if the loop's body reads it into a variable for the condition.
  TokenRange reading_in_body;
};

// A token that stands for a reading of the clock.
struct ClockVariable {
  int at;
  const ClockSpelling* spelling;
};

class BusyWaitFinder {
 public:
  explicit BusyWaitFinder(const base::Tokens& tokens) : tokens_(tokens) {}

  std::vector<SourceEdit> Rewrite() {
    for (int at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].kind != base::Token::Kind::kWord || tokens_.IsMember(at)) continue;
      if (tokens_.IsAnyOf(at, {"eval", "with"}) && tokens_.Is(at + 1, "(")) return {};
      if (const std::optional<Spin> spin = SpinAt(at)) spins_[spin->name] = *spin;
      if (const std::optional<Reading> reading = ReadingAt(at)) {
        variables_[tokens_[at].text][reading->scope].push_back(*reading);
      }
    }
    if (spins_.empty()) return {};
    for (const auto& [name, scopes] : variables_) RewriteVariables(name, scopes);
    return std::move(edits_);
  }

 private:
  using Scopes = std::map<TokenRange, std::vector<Reading>>;

  void RewriteVariables(std::string_view name, const Scopes& scopes) {
    std::map<TokenRange, std::vector<int>> uses;
    for (int at = 0; at < tokens_.size(); ++at) {
      if (!tokens_.Is(at, name) || tokens_.IsMember(at)) continue;
      std::optional<TokenRange> innermost;
      for (const auto& [scope, readings] : scopes) {
        if (scope.Contains(at)) innermost = scope;
      }
      if (innermost) uses[*innermost].push_back(at);
    }
    for (const auto& [scope, places] : uses) {
      const std::vector<Reading>& readings = scopes.at(scope);
      if (places.size() == readings.size() ||
          !std::ranges::all_of(places, [&](int at) { return IsPlainUse(at, readings); })) {
        continue;
      }
      for (const Reading& reading : readings) Edit(reading);
      for (const int at : places) {
        if (spins_.contains(at)) Edit(spins_[at]);
      }
    }
  }

  bool IsPlainUse(int at, const std::vector<Reading>& readings) const {
    if (std::ranges::find(readings, at, &Reading::name) != readings.end()) return true;
    const auto found = spins_.find(at);
    if (found == spins_.end()) return false;
    const Spin& spin = found->second;
    return std::ranges::all_of(readings, [&](const Reading& reading) {
      const bool is_object = reading.spelling->is_date_object;
      return reading.spelling->clock == spin.spelling->clock &&
             (is_object ? spin.calls_get_time || !spin.adds_to_name : !spin.calls_get_time);
    });
  }

  void Edit(const Reading& reading) {
    edits_.push_back({tokens_.OffsetOf(reading.name + 2), 0,
                      absl::StrCat(" __tickwise.mark(", reading.spelling->clock, ", [",
                                   TextOf(reading.offset), "]) || ")});
  }

  void Edit(const Spin& spin) {
    const std::string_view name = tokens_[spin.name].text;
    if (!spin.reading_in_body.empty()) {
      edits_.push_back({tokens_.OffsetOf(spin.reading_in_body.begin), 0,
                        absl::StrCat(" __tickwise.isMark(", name, ") || ")});
    }
    edits_.push_back({tokens_.OffsetOf(spin.condition.begin), 0,
                      absl::StrCat("__tickwise.isMark(", name, ") ? __tickwise.spin(", name, ", [",
                                   TextOf(spin.length), "], ", spin.inclusive ? "true" : "false",
                                   ", ", spin.adds_to_name ? "true" : "false", ") : ")});
  }

  std::optional<Reading> ReadingAt(int name) const {
    if (!tokens_.Is(name + 1, "=") || !tokens_.IsAnyOf(name - 1, {"const", "let", "var", ","})) {
      return std::nullopt;
    }
    const TokenRange value{name + 2, EndOfExpression(name + 2)};
    Reading reading{.name = name, .spelling = ClockIn(value), .offset = {}, .scope = {}};
    for (int at = value.begin + 1; at < value.end && reading.spelling == nullptr; at = Skip(at)) {
      if (!tokens_.Is(at, "+")) continue;
      const TokenRange left{value.begin, at};
      const TokenRange right{at + 1, value.end};
      reading.offset = ClockIn(left) != nullptr ? right : left;
      reading.spelling = ClockIn(ClockIn(left) != nullptr ? left : right);
      if (reading.spelling != nullptr &&
          (reading.spelling->is_date_object || !IsArithmetic(reading.offset))) {
        return std::nullopt;
      }
    }
    if (reading.spelling == nullptr) return std::nullopt;
    const std::optional<TokenRange> scope = ScopeOf(name);
    if (!scope) return std::nullopt;
    reading.scope = *scope;
    return reading;
  }

  // Nothing unless `name` is being declared, and only this file can see it.
  std::optional<TokenRange> ScopeOf(int name) const {
    int keyword = name - 1;
    // Back over the other variables of `let a = 1, b, name = ...`.
    while (tokens_.Is(keyword, ",")) {
      int start = keyword - 1;
      while (start > tokens_[name].parent &&
             (tokens_[start].parent != tokens_[name].parent ||
              !tokens_.IsAnyOf(start, {"const", "let", "var", ",", ";"}))) {
        --start;
      }
      if (EndOfExpression(start + 1) != keyword) return std::nullopt;
      keyword = start;
    }
    if (!tokens_.IsAnyOf(keyword, {"const", "let", "var"}) || tokens_.Is(keyword - 1, "export")) {
      return std::nullopt;
    }
    int open = tokens_[name].parent;
    if (tokens_.Is(keyword, "var")) {
      while (open >= 0 && !IsFunctionBody(open)) open = tokens_[open].parent;
    } else if (tokens_.Is(open, "(") && !HasEmptyBody(tokens_[open].partner + 1)) {
      return std::nullopt;
    }
    return open < 0 ? TokenRange{0, tokens_.size()} : TokenRange{open + 1, tokens_[open].partner};
  }

  // May miss a method's body, which only widens a scope.
  bool IsFunctionBody(int open) const {
    if (!tokens_.Is(open, "{")) return false;
    if (tokens_.Is(open - 1, "=>")) return true;
    const int parameters = tokens_[open - 1].partner;
    return tokens_.Is(open - 1, ")") &&
           (tokens_.Is(parameters - 1, "function") || tokens_.Is(parameters - 2, "function"));
  }

  std::optional<Spin> SpinAt(int keyword) const {
    if (!tokens_.IsAnyOf(keyword, {"while", "for"}) || !tokens_.Is(keyword + 1, "(")) {
      return std::nullopt;
    }
    TokenRange condition{keyword + 2, tokens_[keyword + 1].partner};
    bool is_empty = HasEmptyBody(condition.end + 1);
    if (tokens_.Is(keyword, "for")) {
      if (!tokens_.Is(--condition.end, ";")) return std::nullopt;
      while (!condition.empty() && !tokens_.Is(condition.begin, ";")) {
        condition.begin = Skip(condition.begin);
      }
      ++condition.begin;
    } else if (const std::optional<int> body = BodyOfDo(keyword)) {
      if (Skip(*body) == keyword && !HasEmptyBody(*body)) return SpinThrough(*body, condition);
      is_empty = HasEmptyBody(*body) && Skip(*body) == keyword;
    }
    return is_empty ? SpinOn(condition) : std::nullopt;
  }

  // `do { now = CLOCK; } while (now ...)`, where nothing else uses `now`.
  std::optional<Spin> SpinThrough(int body, TokenRange condition) const {
    const int variable = body + 1;
    if (!tokens_.Is(body, "{") || !tokens_.Is(variable + 1, "=")) return std::nullopt;
    TokenRange reading{variable + 2, tokens_[body].partner};
    if (tokens_.Is(reading.end - 1, ";")) --reading.end;
    if (ClockIn(reading) == nullptr) return std::nullopt;
    std::vector<int> uses;
    for (int at = 0; at < tokens_.size(); ++at) {
      if (tokens_.Is(at, tokens_[variable].text) && !tokens_.IsMember(at)) uses.push_back(at);
    }
    if (uses.size() != 3 || uses[1] != variable || !condition.Contains(uses[2]) ||
        !tokens_.IsAnyOf(uses[0] - 1, {"let", "var"}) || !ScopeOf(uses[0])) {
      return std::nullopt;
    }
    std::optional<Spin> spin = SpinOn(condition, {uses[2], ClockIn(reading)});
    if (spin) spin->reading_in_body = reading;
    return spin;
  }

  // Where the body starts, if this `while` may close a `do`.
  std::optional<int> BodyOfDo(int keyword) const {
    if (tokens_.Is(keyword - 1, "}") && tokens_.Is(tokens_[keyword - 1].partner - 1, "do")) {
      return tokens_[keyword - 1].partner;
    }
    const int parent = tokens_[keyword].parent;
    for (int at = keyword - 1; at > parent; --at) {
      if (tokens_[at].parent == parent && tokens_.Is(at, "do") && !tokens_.Is(at + 1, "{")) {
        return at + 1;
      }
    }
    return std::nullopt;
  }

  bool HasEmptyBody(int body) const {
    return std::ranges::any_of(
        std::array{";", "{ }", "{ ; }", "continue ;", "{ continue ; }", "{ continue }"},
        [&](std::string_view words) { return tokens_.Spell(body, words); });
  }

  std::optional<Spin> SpinOn(TokenRange condition, ClockVariable variable = {}) const {
    const auto clock_in = [&](TokenRange range) -> const ClockSpelling* {
      if (variable.spelling == nullptr) return ClockIn(range);
      return range == TokenRange{variable.at, variable.at + 1} ? variable.spelling : nullptr;
    };
    const TokenRange bare = WithoutParentheses(condition);
    int at = bare.begin;
    while (at < bare.end && !tokens_.IsAnyOf(at, {"<", "<=", ">", ">="})) at = Skip(at);
    if (at >= bare.end) return std::nullopt;
    TokenRange less = WithoutParentheses({bare.begin, at});
    TokenRange more = WithoutParentheses({at + 1, bare.end});
    if (tokens_.IsAnyOf(at, {">", ">="})) std::swap(less, more);

    Spin spin;
    spin.condition = condition;
    spin.inclusive = tokens_.IsAnyOf(at, {"<=", ">="});
    spin.spelling = clock_in(less);
    if (spin.spelling != nullptr) {
      // CLOCK < NAME, or CLOCK < NAME + length.
      const int end = TakeName(more.begin, spin);
      if (end == more.end) return spin;
      spin.adds_to_name = true;
      spin.length = {end + 1, more.end};
      if (!tokens_.Is(end, "+") || !IsArithmetic(spin.length)) return std::nullopt;
      return spin;
    }
    // CLOCK - NAME < length.
    int minus = less.begin;
    while (minus < less.end && !tokens_.Is(minus, "-")) minus = Skip(minus);
    spin.spelling = clock_in({less.begin, minus});
    spin.length = more;
    if (spin.spelling == nullptr || TakeName(minus + 1, spin) != less.end || !IsArithmetic(more)) {
      return std::nullopt;
    }
    return spin;
  }

  // Takes NAME or NAME.getTime(), and gives its end.
  int TakeName(int at, Spin& spin) const {
    spin.name = at;
    spin.calls_get_time = tokens_.Spell(at + 1, ". getTime ( )");
    return at + (spin.calls_get_time ? 5 : 1);
  }

  const ClockSpelling* ClockIn(TokenRange range) const {
    range = WithoutParentheses(range);
    for (const ClockSpelling& spelling : kClockSpellings) {
      if (std::ranges::count(spelling.words, ' ') + 1 == range.end - range.begin &&
          tokens_.Spell(range.begin, spelling.words)) {
        return &spelling;
      }
    }
    return nullptr;
  }

  // Whether it binds as tightly as `+`, has no effects, and gives the same value every time.
  bool IsArithmetic(TokenRange range) const {
    for (int at = range.begin; at < range.end; ++at) {
      const base::Token& token = tokens_[at];
      const bool is_nested = token.parent >= range.begin;
      if (tokens_.Is(at, "(") && at > range.begin &&
          (tokens_[at - 1].kind == base::Token::Kind::kWord ||
           tokens_.IsAnyOf(at - 1, {")", "]"}))) {
        const bool is_pure = tokens_.IsMember(at - 1)
                                 ? tokens_.Is(at - 3, "Math") && !tokens_.Is(at - 1, "random")
                                 : tokens_.IsAnyOf(at - 1, {"BigInt", "Number"});
        if (!is_pure) return false;
      } else if (token.kind == base::Token::Kind::kWord) {
        if (tokens_.IsAnyOf(at, {"await", "yield", "new", "delete", "in", "instanceof"}))
          return false;
      } else if (token.kind != base::Token::Kind::kNumber &&
                 !tokens_.IsAnyOf(at, {"+", "-", "*", "/", "%", "**", ".", "(", ")", "[", "]"}) &&
                 !(is_nested && tokens_.IsAnyOf(at, {",", "||", "??"}))) {
        return false;
      }
    }
    return !range.empty();
  }

  // Up to a comma, a closing bracket, or a semicolon that is written or implied.
  int EndOfExpression(int begin) const {
    int at = begin;
    while (at < tokens_.size() && !tokens_.IsAnyOf(at, {",", ";", ")", "]", "}"})) {
      const bool follows_value = tokens_[at - 1].kind != base::Token::Kind::kPunctuator ||
                                 tokens_.IsAnyOf(at - 1, {")", "]", "}"});
      if (at > begin && tokens_[at].starts_line && tokens_[at].kind == base::Token::Kind::kWord &&
          follows_value && !tokens_.IsAnyOf(at, {"in", "instanceof"})) {
        break;
      }
      at = Skip(at);
    }
    return at;
  }

  // The next token, past the whole group if this one opens one.
  int Skip(int at) const { return std::max(at, tokens_[at].partner) + 1; }

  TokenRange WithoutParentheses(TokenRange range) const {
    while (tokens_.Is(range.begin, "(") && tokens_[range.begin].partner == range.end - 1) {
      range = {range.begin + 1, range.end - 1};
    }
    return range;
  }

  std::string TextOf(TokenRange range) const {
    std::string text;
    for (int at = range.begin; at < range.end; ++at) {
      const bool touches =
          at > range.begin &&
          tokens_.OffsetOf(at) == tokens_.OffsetOf(at - 1) + tokens_[at - 1].text.size();
      absl::StrAppend(&text, touches ? "" : " ", tokens_[at].text);
    }
    return text;
  }

  const base::Tokens& tokens_;
  // By the token of the variable's name.
  std::map<int, Spin> spins_;
  std::map<std::string_view, Scopes> variables_;
  std::vector<SourceEdit> edits_;
};

}  // namespace

std::vector<SourceEdit> RewriteBusyWaits(const base::Tokens& tokens) {
  if (!tokens.balanced()) return {};
  return BusyWaitFinder(tokens).Rewrite();
}

}  // namespace tickwise::engine
