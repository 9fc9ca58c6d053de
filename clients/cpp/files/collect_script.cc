#include "clients/cpp/files/collect_script.h"

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/paths.h"
#include "base/syntax/tokens.h"

namespace tickwise::files {
namespace {

// How far above a source to look for its package.json.
constexpr int kMostFoldersUp = 16;

std::string_view Unquoted(const base::Token& token) {
  return token.text.substr(1, token.text.size() - 2);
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
    const base::Tokens tokens(script_.files[package]);
    for (int at = 0; at < tokens.size(); ++at) {
      if (tokens.Spell(at, "\"main\" :") && tokens[at + 2].kind == base::Token::Kind::kString) {
        return AddFileOrIndex(base::JoinPath(folder, Unquoted(tokens[at + 2])));
      }
    }
    return false;
  }

  void Follow(const std::string& path) {
    const std::string folder = base::FolderOf(path);
    std::string above = folder;
    for (int up = 0; up < kMostFoldersUp && path.ends_with(".js"); ++up) {
      if (Add(base::JoinPath(above, "package.json"))) break;
      above = base::JoinPath(above, "..");
    }
    const base::Tokens tokens(script_.files[path]);
    for (int at = 0; at < tokens.size(); ++at) {
      if (tokens[at].kind != base::Token::Kind::kString) continue;
      const std::string_view text = Unquoted(tokens[at]);
      const bool is_relative =
          text == "." || text == ".." || text.starts_with("./") || text.starts_with("../");
      if (IsModuleSpecifier(tokens, at)) {
        if (is_relative) AddFileOrIndex(base::JoinPath(folder, text));
      } else if (const std::optional<std::string> beside = PathBesideSource(tokens, at)) {
        const std::string target = base::JoinPath(folder, *beside);
        IsRequired(tokens, at) ? AddFileOrIndex(target) : Add(target);
      } else if (tokens.Is(at - 1, "(") && tokens[at].parent == at - 1 && !text.starts_with('/') &&
                 tokens.IsAnyOf(at + 1, {",", ")"}) && IsReadCall(tokens, at - 1)) {
        Add(base::JoinPath("", text));
      }
    }
  }

  static bool IsModuleSpecifier(const base::Tokens& tokens, int at) {
    return tokens.IsAnyOf(at - 1, {"from", "import"}) || tokens.Spell(at - 2, "require (") ||
           tokens.Spell(at - 2, "import (") || tokens.Spell(at - 4, "require . resolve (");
  }

  // join(__dirname, 'a', 'b'), __dirname + '/a' and new URL('a', import.meta.url).
  static std::optional<std::string> PathBesideSource(const base::Tokens& tokens, int at) {
    if (tokens.Spell(at + 1, ", import . meta . url")) return std::string(Unquoted(tokens[at]));
    if (!tokens.IsAnyOf(at - 2, {"__dirname", "dirname"}) || !tokens.IsAnyOf(at - 1, {",", "+"})) {
      return std::nullopt;
    }
    std::string path = absl::StrCat("./", Unquoted(tokens[at]));
    for (; tokens.Is(at - 1, ",") && tokens.Is(at + 1, ",") &&
           tokens[at + 2].kind == base::Token::Kind::kString &&
           tokens.IsAnyOf(tokens[at].parent - 1, {"join", "resolve"});
         at += 2) {
      absl::StrAppend(&path, "/", Unquoted(tokens[at + 2]));
    }
    return path;
  }

  static bool IsRequired(const base::Tokens& tokens, int at) {
    const int open = tokens[at].parent;
    return tokens.Is(open - 1, "require") || tokens.Is(tokens[open].parent - 1, "require");
  }

  static bool IsReadCall(const base::Tokens& tokens, int open) {
    return tokens.IsAnyOf(open - 1, {"readFile", "readFileSync", "open", "openSync", "stat",
                                     "statSync", "access", "accessSync", "exists", "existsSync"});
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
