#include "clients/cpp/files/collect_script.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/paths.h"
#include "base/syntax/mentions.h"
#include "base/syntax/syntax_tree.h"
#include "base/text.h"

namespace tickwise::files {
namespace {

using base::IsOneOf;
using base::SyntaxNode;

// How far above a source to look for its package.json.
constexpr int kMostFoldersUp = 16;

const std::initializer_list<std::string_view> kReadCalls = {
    "readFile", "readFileSync", "open",       "openSync", "stat",
    "statSync", "access",       "accessSync", "exists",   "existsSync"};

bool MayNameFile(base::Mention mention) {
  if (IsOneOf(mention.word, {"dirname", "import.meta"})) return true;
  while (mention.after.starts_with('(')) {
    mention.after = absl::StripLeadingAsciiWhitespace(mention.after.substr(1));
  }
  // A module's path is relative.
  const std::string_view start = IsOneOf(mention.word, kReadCalls) ? "" : ".";
  return std::ranges::any_of(std::array{"'", "\"", "`"}, [&](const char* quote) {
    return mention.MayPrecede(absl::StrCat(quote, start));
  });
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

bool IsModuleSpecifier(const SyntaxNode& literal) {
  const SyntaxNode& callee = CalleeOf(WholeSum(literal));
  return literal.role == "source" || IsOneOf(LastName(callee), {"require", "import"}) ||
         callee.text == "require.resolve";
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

class Collector {
 public:
  explicit Collector(const FileReader& read) : read_(read) {}

  CollectedScript Collect(const std::string& entry, std::string source) {
    script_.entry = base::JoinPath("", entry);
    script_.files[script_.entry] = std::move(source);
    AddSource(script_.entry);
    while (!unread_.empty()) {
      const std::string path = std::move(unread_.back());
      unread_.pop_back();
      Follow(path);
    }
    return std::move(script_);
  }

 private:
  bool Add(const std::string& path) {
    if (script_.files.contains(path)) return true;
    if (!tried_.insert(path).second) return false;
    std::optional<std::string> content = read_(path);
    if (!content) return false;
    script_.files[path] = *std::move(content);
    return true;
  }

  bool AddSource(const std::string& path) {
    if (!Add(path)) return false;
    if (!path.ends_with(".json") && sources_.insert(path).second) unread_.push_back(path);
    return true;
  }

  bool AddFileOrIndex(const std::string& path) {
    for (const std::string_view ending : {"", ".js", ".json"}) {
      if (AddSource(absl::StrCat(path, ending))) return true;
    }
    return AddMainOfPackage(path) || AddSource(base::JoinPath(path, "index.js")) ||
           AddSource(base::JoinPath(path, "index.json"));
  }

  bool AddMainOfPackage(const std::string& folder) {
    const std::string package = base::JoinPath(folder, "package.json");
    if (!packages_.insert(package).second || !Add(package)) return false;
    const auto fields = nlohmann::json::parse(base::WithoutByteOrderMark(script_.files[package]),
                                              nullptr, /*allow_exceptions=*/false);
    const auto main = fields.find("main");
    return main != fields.end() && main->is_string() &&
           AddFileOrIndex(base::JoinPath(folder, main->get<std::string>()));
  }

  void Follow(const std::string& path) {
    const std::string folder = base::FolderOf(path);
    std::string above = folder;
    for (int up = 0; up < kMostFoldersUp && path.ends_with(".js"); ++up) {
      if (Add(base::JoinPath(above, "package.json"))) break;
      above = base::JoinPath(above, "..");
    }
    for (const std::string_view part : PartsThatNameFiles(script_.files[path])) {
      // A tree with errors will do: a file that it misses is reported when the script asks for it.
      const base::SyntaxTree tree(part);
      for (const SyntaxNode& node : tree.nodes()) AddNamedBy(node, folder);
    }
  }

  void AddNamedBy(const SyntaxNode& node, const std::string& folder) {
    if (const std::optional<std::string> beside = PathBesideSource(node)) {
      const SyntaxNode& argument = WholeSum(node);
      const bool is_required = LastName(CalleeOf(argument)) == "require" ||
                               LastName(CalleeOf(argument.parent().parent())) == "require";
      const std::string target = base::JoinPath(folder, *beside);
      is_required ? AddFileOrIndex(target) : Add(target);
      return;
    }
    const std::optional<std::string_view> text = LiteralOf(node);
    if (!text) return;
    if (IsModuleSpecifier(node)) {
      const std::string_view first_part = text->substr(0, text->find('/'));
      if (IsOneOf(first_part, {".", ".."})) AddFileOrIndex(base::JoinPath(folder, *text));
    } else if (IsOneOf(LastName(CalleeOf(node)), kReadCalls) && &node == &node.parent().Child(0) &&
               !text->starts_with('/')) {
      Add(base::JoinPath("", *text));
    }
  }

  const FileReader& read_;
  CollectedScript script_;
  std::set<std::string> tried_;
  std::set<std::string> sources_;
  std::set<std::string> packages_;
  std::vector<std::string> unread_;
};

}  // namespace

CollectedScript CollectScript(const std::string& entry, std::string source,
                              const FileReader& read) {
  return Collector(read).Collect(entry, std::move(source));
}

}  // namespace tickwise::files
