#include "base/syntax/tokens.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace tickwise::base {
namespace {

// Longest first.
constexpr std::array<std::string_view, 33> kLongPunctuators = {
    ">>>=", "...", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=",
    "=>",   "==",  "!=",  "<=",  ">=",  "&&",  "||",  "??",  "?.",  "++",  "--",
    "+=",   "-=",  "*=",  "/=",  "%=",  "&=",  "|=",  "^=",  "<<",  ">>",  "**"};
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

bool IsWordCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '#' || c == '\\' ||
         !absl::ascii_isascii(c);
}

}  // namespace

Tokens::Tokens(std::string_view source) : source_(source) {
  for (size_t offset = 0;;) {
    Token token;
    offset = SkipSpace(offset, token.starts_line);
    if (offset >= source.size()) break;
    token.text = source.substr(offset, Scan(offset, token.kind) - offset);
    offset += token.text.size();
    Add(token);
  }
  balanced_ = balanced_ && open_.empty();
}

bool Tokens::IsAnyOf(int index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, (*this)[index].text) != texts.end();
}

bool Tokens::Spell(int index, std::string_view words) const {
  if (!words.starts_with((*this)[index].text)) return false;
  for (const std::string_view word : absl::StrSplit(words, ' ')) {
    if (!Is(index++, word)) return false;
  }
  return true;
}

size_t Tokens::SkipSpace(size_t offset, bool& passed_newline) const {
  const size_t start = offset;
  while (offset < source_.size()) {
    const std::string_view rest = source_.substr(offset);
    if (absl::ascii_isspace(rest[0])) {
      ++offset;
    } else if (rest.starts_with(kNoBreakSpace)) {
      offset += kNoBreakSpace.size();
    } else if (rest.starts_with("//") || (offset == 0 && rest.starts_with("#!"))) {
      offset += std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with("/*")) {
      offset += std::min(rest.find("*/", 2), rest.size()) + 2;
    } else {
      passed_newline = source_.substr(start, offset - start).find_first_of("\r\n") != rest.npos;
      break;
    }
  }
  return offset;
}

size_t Tokens::Scan(size_t offset, Token::Kind& kind) const {
  const std::string_view rest = source_.substr(offset);
  const char first = rest[0];
  size_t size = 1;
  if (absl::ascii_isdigit(first) ||
      (first == '.' && rest.size() > 1 && absl::ascii_isdigit(rest[1]))) {
    kind = Token::Kind::kNumber;
    while (size < rest.size() &&
           (absl::ascii_isalnum(rest[size]) || rest[size] == '.' || rest[size] == '_'))
      ++size;
  } else if (IsWordCharacter(first)) {
    kind = Token::Kind::kWord;
    while (size < rest.size() && IsWordCharacter(rest[size]) &&
           !rest.substr(size).starts_with(kNoBreakSpace)) {
      ++size;
    }
  } else if (first == '"' || first == '\'') {
    kind = Token::Kind::kString;
    while (size < rest.size() && rest[size] != first) size += rest[size] == '\\' ? 2 : 1;
    ++size;
  } else if (first == '`' || (first == '}' && !open_.empty() &&
                              tokens_[open_.back()].kind == Token::Kind::kTemplatePart)) {
    return ScanTemplate(offset, kind);
  } else if (first == '/' && RegExpMayFollow()) {
    kind = Token::Kind::kRegExp;
    return ScanRegExp(offset);
  } else {
    kind = Token::Kind::kPunctuator;
    const auto* found = std::ranges::find_if(
        kLongPunctuators, [&](std::string_view each) { return rest.starts_with(each); });
    if (found != kLongPunctuators.end()) size = found->size();
  }
  return offset + size;
}

size_t Tokens::ScanTemplate(size_t offset, Token::Kind& kind) const {
  kind = Token::Kind::kTemplatePart;
  for (size_t at = offset + 1; at < source_.size(); at += source_[at] == '\\' ? 2 : 1) {
    if (source_.substr(at).starts_with("${")) return at + 2;
    if (source_[at] != '`') continue;
    if (source_[offset] == '`') kind = Token::Kind::kString;
    return at + 1;
  }
  return source_.size();
}

size_t Tokens::ScanRegExp(size_t offset) const {
  bool in_class = false;
  size_t at = offset + 1;
  for (; at < source_.size() && source_[at] != '\n'; at += source_[at] == '\\' ? 2 : 1) {
    if (source_[at] == '/' && !in_class) return at + 1;
    in_class = source_[at] == '[' || (in_class && source_[at] != ']');
  }
  return at;
}

bool Tokens::RegExpMayFollow() const {
  const int last = size() - 1;
  switch ((*this)[last].kind) {
    case Token::Kind::kEnd:
      return true;
    case Token::Kind::kWord:
      return !IsMember(last) && IsAnyOf(last, {"return", "typeof", "case", "in", "of", "else",
                                               "void", "throw", "yield", "await", "do"});
    case Token::Kind::kTemplatePart:
      return tokens_[last].text.ends_with("${");
    case Token::Kind::kPunctuator:
      if (Is(last, ")")) return IsAnyOf(tokens_[last].partner - 1, {"if", "while", "for"});
      return !IsAnyOf(last, {"]", "++", "--"});
    default:
      return false;
  }
}

void Tokens::Add(Token token) {
  const bool is_part = token.kind == Token::Kind::kTemplatePart;
  const bool is_bracket = token.kind == Token::Kind::kPunctuator;
  const char first = token.text[0];
  if ((is_bracket || is_part) && (first == ')' || first == ']' || first == '}')) {
    if (open_.empty()) {
      balanced_ = false;
    } else {
      token.partner = open_.back();
      tokens_[open_.back()].partner = size();
      open_.pop_back();
    }
  }
  if (!open_.empty()) token.parent = open_.back();
  if (is_part ? token.text.ends_with("${")
              : is_bracket && (first == '(' || first == '[' || first == '{')) {
    open_.push_back(size());
  }
  tokens_.push_back(token);
}

}  // namespace tickwise::base
