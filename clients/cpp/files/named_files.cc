#include "clients/cpp/files/named_files.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/syntax/mentions.h"
#include "base/syntax/syntax_tree.h"
#include "re2/re2.h"

namespace tickwise::files {
namespace {

using base::IsOneOf;
using base::SyntaxNode;
using Kind = NamedFile::Kind;

const std::initializer_list<std::string_view> kReadCalls = {
    "readFile", "readFileSync", "open",       "openSync", "stat",
    "statSync", "access",       "accessSync", "exists",   "existsSync"};

bool MayNameFile(base::Mention mention) {
  if (IsOneOf(mention.word, {"dirname", "import.meta"})) return true;
  while (mention.after.starts_with('(')) {
    mention.after = absl::StripLeadingAsciiWhitespace(mention.after.substr(1));
  }
  return std::ranges::any_of(std::array{"'", "\"", "`"},
                             [&](const char* quote) { return mention.MayPrecede(quote); });
}

// How much of `text` may be skipped: up to the last line that seems to end a statement. Nothing if
// that may lie in a template or a comment.
size_t SkippablePart(std::string_view text) {
  text = text.substr(0, std::max(text.rfind(";\n") + 1, text.rfind("}\n") + 1));
  const bool may_be_open =
      std::ranges::count(text, '`') % 2 == 1 || text.rfind("/*") + 1 > text.rfind("*/") + 1;
  return may_be_open ? 0 : text.size();
}

// Parsing is slow, so this leaves out the long stretches of a large source that name no file.
std::vector<std::string_view> PartsThatNameFiles(std::string_view source) {
  constexpr size_t kLongestPathExpression = 1000;
  const size_t long_stretch = std::max<size_t>(4000, source.size() / 100);
  std::vector<size_t> places = base::FindMentions(
      source, {"require", "resolve", "import", "from", "dirname", "import.meta"}, MayNameFile);
  std::ranges::copy(base::FindMentions(source, kReadCalls, MayNameFile),
                    std::back_inserter(places));
  std::ranges::sort(places);

  std::vector<std::string_view> parts;
  size_t begin = 0;
  size_t end = 0;
  for (const size_t place : places) {
    if (place > end + long_stretch) {
      const size_t next = begin + SkippablePart(source.substr(begin, place - begin));
      if (next > end) {
        parts.push_back(source.substr(begin, end - begin));
        begin = next;
      }
    }
    end = place + kLongestPathExpression;
  }
  parts.push_back(source.substr(begin, end - begin));
  std::erase(parts, "");
  return parts;
}

// What stands between the quotes. Nothing unless it is a string, or a template that is only text.
std::optional<std::string_view> LiteralOf(const SyntaxNode& node) {
  if (node.type != "string" &&
      (node.type != "template_string" || absl::StrContains(node.text, "${"))) {
    return std::nullopt;
  }
  return node.text.substr(1, node.text.size() - 2);
}

// The `name` of `name` or of `owner.name`.
std::string_view LastName(const SyntaxNode& node) {
  return node.type == "member_expression" ? node["property"].text : node.text;
}

// The function that `node` is an argument of.
const SyntaxNode& CalleeOf(const SyntaxNode& node) { return node.parent().parent()["function"]; }

// The sum that `node` begins, or `node` itself.
const SyntaxNode& WholeSum(const SyntaxNode& node) {
  const SyntaxNode* sum = &node;
  while (sum->role == "left") sum = &sum->parent();
  return *sum;
}

// How the module that `literal` names is loaded. Nothing if it names none.
std::optional<Kind> ModuleKindOf(const SyntaxNode& literal) {
  const SyntaxNode& callee = CalleeOf(WholeSum(literal));
  if (literal.role == "source" || IsOneOf(callee.text, {"import", "import.meta.resolve"}))
    return Kind::kImported;
  if (LastName(callee) == "require" || callee.text == "require.resolve" ||
      LastName(callee["function"]) == "createRequire") {
    return Kind::kRequired;
  }
  return std::nullopt;
}

// For the `__dirname` of join(__dirname, 'a', 'b') or __dirname + '/a', and the string of
// new URL('a', import.meta.url).
std::optional<std::string> PathBesideSource(const SyntaxNode& node) {
  const auto literal = LiteralOf(node);
  if (literal && node.Next().text == "import.meta.url") return std::string(*literal);
  if (!IsOneOf(LastName(node), {"__dirname", "dirname"}) ||
      (node.parent().type != "arguments" && node.parent()["operator"].text != "+")) {
    return std::nullopt;
  }
  const bool joins = IsOneOf(LastName(CalleeOf(node)), {"join", "resolve"});
  std::optional<std::string> path;
  for (const SyntaxNode* part = &node.Next(); LiteralOf(*part); part = &part->Next()) {
    path = absl::StrCat(path.value_or("."), "/", *LiteralOf(*part));
    if (!joins) break;
  }
  return path;
}

std::optional<NamedFile> NamedBy(const SyntaxNode& node) {
  if (std::optional<std::string> beside = PathBesideSource(node)) {
    const SyntaxNode& argument = WholeSum(node);
    for (const SyntaxNode* each : {&argument, &argument.parent().parent()}) {
      if (IsOneOf(LastName(CalleeOf(*each)), {"require", "import"}))
        return NamedFile{Kind::kRequired, "./" + *beside};
    }
    return NamedFile{Kind::kDataBesideSource, *std::move(beside)};
  }
  const std::optional<std::string_view> text = LiteralOf(node);
  if (!text || text->starts_with('/')) return std::nullopt;
  if (const std::optional<Kind> kind = ModuleKindOf(node))
    return NamedFile{*kind, std::string(*text)};
  if (IsOneOf(LastName(CalleeOf(node)), kReadCalls) && &node == &node.parent().Child(0))
    return NamedFile{Kind::kDataInWorkingDirectory, std::string(*text)};
  return std::nullopt;
}

// The grammar is JavaScript's, and may lose its way among types. So the modules of TypeScript are
// taken from its text, where one too many costs only the sending.
void AddModulesOfTypeScript(std::string_view source, std::vector<NamedFile>& named) {
  static const LazyRE2 kModule = {
      R"re((\b(?:import|export)\s+type\s*(?:\{[^{}]*\}|\w+|\*\s*as\s+\w+)\s*from|)re"
      R"re(\b(?:from|import|require)\s*\(?)\s*['"`]([^'"`\n/][^'"`\n]*)['"`])re",
      RE2::Latin1};
  std::string_view start;
  std::string specifier;
  while (RE2::FindAndConsume(&source, *kModule, &start, &specifier)) {
    if (absl::StrContains(start, "type")) continue;
    // A compiler may turn an import into a require.
    named.push_back({Kind::kRequired, specifier});
    if (!start.starts_with("require")) named.push_back({Kind::kImported, specifier});
  }
}

}  // namespace

std::vector<NamedFile> FindNamedFiles(std::string_view source, bool is_typescript) {
  std::vector<NamedFile> named;
  for (const std::string_view part : PartsThatNameFiles(source)) {
    // A tree with errors will do: a file that it misses is reported when the script asks for it.
    const base::SyntaxTree tree(part);
    for (const SyntaxNode& node : tree.nodes()) {
      if (is_typescript && node.role == "source") continue;
      if (std::optional<NamedFile> file = NamedBy(node)) named.push_back(*std::move(file));
    }
  }
  if (is_typescript) AddModulesOfTypeScript(source, named);
  return named;
}

}  // namespace tickwise::files
