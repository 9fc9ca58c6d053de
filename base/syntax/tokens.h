#ifndef TICKWISE_BASE_SYNTAX_TOKENS_H_
#define TICKWISE_BASE_SYNTAX_TOKENS_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace tickwise::base {

struct Token {
  enum class Kind : uint8_t { kEnd, kWord, kNumber, kString, kTemplatePart, kRegExp, kPunctuator };

  Kind kind = Kind::kEnd;
  // A view of the source. A string has its quotes; a template without substitutions is a string.
  std::string_view text;
  bool starts_line = false;
  // For a bracket, the index of the other one. The parts of a template count as brackets too.
  int partner = -1;
  // The innermost opening bracket around this token; -1 at the top.
  int parent = -1;
};

// JavaScript split into tokens, without parsing it. Good for recognizing a few fixed shapes.
class Tokens {
 public:
  // `source` must outlive this.
  explicit Tokens(std::string_view source);

  int size() const { return static_cast<int>(tokens_.size()); }
  // Of Kind::kEnd outside the source.
  const Token& operator[](int index) const {
    return index >= 0 && index < size() ? tokens_[index] : end_;
  }
  size_t OffsetOf(int index) const { return tokens_[index].text.data() - source_.data(); }
  bool Is(int index, std::string_view text) const { return (*this)[index].text == text; }
  bool IsAnyOf(int index, std::initializer_list<std::string_view> texts) const;
  // Whether the tokens from `index` on spell `words`, which are separated by spaces.
  bool Spell(int index, std::string_view words) const;
  // Whether the token follows `.` or `?.`.
  bool IsMember(int index) const { return IsAnyOf(index - 1, {".", "?."}); }
  // If not, the source is malformed or we have misread it.
  bool balanced() const { return balanced_; }

 private:
  size_t SkipSpace(size_t offset, bool& passed_newline) const;
  size_t Scan(size_t offset, Token::Kind& kind) const;
  size_t ScanTemplate(size_t offset, Token::Kind& kind) const;
  size_t ScanRegExp(size_t offset) const;
  bool RegExpMayFollow() const;
  void Add(Token token);

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<int> open_;
  Token end_;
  bool balanced_ = true;
};

}  // namespace tickwise::base

#endif  // TICKWISE_BASE_SYNTAX_TOKENS_H_
