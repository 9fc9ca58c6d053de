#include "conformance/needs/needs.h"

#include <algorithm>
#include <list>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/syntax/syntax_tree.h"

namespace tickwise::conformance {
namespace {

using base::IsOneOf;
using base::SyntaxNode;

// "node:fs" for 'fs' and 'node:fs'. Empty for a file or a package.
std::string BuiltInModule(const SyntaxNode& specifier) {
  if (specifier.type != "string") return "";
  const std::string_view name = absl::StripPrefix(specifier.Child(0).text, "node:");
  const bool is_built_in = IsOneOf(name.substr(0, name.find('/')), {"assert",
                                                                    "async_hooks",
                                                                    "buffer",
                                                                    "child_process",
                                                                    "cluster",
                                                                    "console",
                                                                    "crypto",
                                                                    "dgram",
                                                                    "diagnostics_channel",
                                                                    "dns",
                                                                    "domain",
                                                                    "events",
                                                                    "fs",
                                                                    "http",
                                                                    "http2",
                                                                    "https",
                                                                    "inspector",
                                                                    "module",
                                                                    "net",
                                                                    "os",
                                                                    "path",
                                                                    "perf_hooks",
                                                                    "process",
                                                                    "querystring",
                                                                    "readline",
                                                                    "stream",
                                                                    "string_decoder",
                                                                    "test",
                                                                    "timers",
                                                                    "tls",
                                                                    "tty",
                                                                    "url",
                                                                    "util",
                                                                    "v8",
                                                                    "vm",
                                                                    "worker_threads",
                                                                    "zlib"});
  return is_built_in ? absl::StrCat("node:", name) : "";
}

bool Declares(const SyntaxNode& name) {
  if (name.type == "shorthand_property_identifier_pattern") return true;
  if (name.type != "identifier") return false;
  const std::string_view parent = name.parent().type;
  if (parent == "import_specifier") return name.role == "alias" || !name.parent()["alias"];
  if (parent == "export_specifier") return false;
  if (name.role == "left") return IsOneOf(parent, {"assignment_pattern", "for_in_statement"});
  return IsOneOf(name.role, {"name", "parameter"}) ||
         IsOneOf(parent, {"formal_parameters", "array_pattern", "rest_pattern", "pair_pattern",
                          "import_clause", "namespace_import"});
}

bool IsAssigned(const SyntaxNode& node) {
  return node.role == "left" && node.parent().type.ends_with("assignment_expression");
}

// Their members differ from process to process, or are the script's own.
bool HasNoFixedMembers(std::string_view path) {
  return IsOneOf(path, {"require", "module", "exports", "__filename", "__dirname", "process.env",
                        "globalThis", "global", "self", "window"});
}

// Node itself has these only in a forked child.
bool IsOfChildProcess(std::string_view path) {
  return IsOneOf(path, {"process.send", "process.disconnect", "process.channel"});
}

// Scopes are ignored: a name that is declared anywhere in a file is never taken for a global.
class FileReader {
 public:
  FileReader(std::string_view path, std::string_view text)
      : tree_(text), is_module_(path.ends_with(".mjs")) {
    for (const SyntaxNode& node : tree_.nodes()) {
      if (Declares(node)) ++declarations_[node.text];
      is_module_ |= IsOneOf(node.type, {"import_statement", "export_statement"});
    }
    for (const SyntaxNode& node : tree_.nodes()) NoteAlias(node);
  }

  // What the file assigns or tests with `typeof`, it can do without.
  void AddOptionalNames(std::set<std::string>& names) const {
    for (const SyntaxNode& node : tree_.nodes()) {
      const bool is_tested = node.role == "argument" && node.parent()["operator"].text == "typeof";
      if (!is_tested && !IsAssigned(node)) continue;
      if (IsOneOf(node["object"].text, {"globalThis", "global", "self", "window"})) {
        names.emplace(node["property"].text);
      } else if (node.type != "identifier" || !declarations_.contains(node.text)) {
        names.insert(PathOf(node));
      }
    }
  }

  Needs Read(const std::set<std::string>& optional) const {
    Needs needs;
    std::set<std::string>& own = is_module_ ? needs.of_modules : needs.of_scripts;
    const auto add = [&](std::set<std::string>& to, const std::string& path) {
      const auto covers = [&](const std::string& name) {
        return path == name || path.starts_with(name + ".");
      };
      if (!path.empty() && !path.ends_with("()") && std::ranges::none_of(optional, covers)) {
        to.insert(path);
      }
    };
    if (is_module_) own.insert(kEsModules);
    if (!tree_.is_exact()) return needs;
    for (const SyntaxNode& node : tree_.nodes()) {
      if (node.role == "source") add(own, BuiltInModule(node));
      if (node["function"].type == "import") {
        add(needs.of_modules, BuiltInModule(node["arguments"].Child(0)));
      }
      if (IsUse(node)) add(own, PathOf(node));
    }
    return needs;
  }

 private:
  // A member that is only read may be one that the script expects to be undefined.
  static bool IsUse(const SyntaxNode& node) {
    if (node.type == "member_expression") {
      return IsOneOf(node.role, {"function", "constructor"}) ||
             node.parent().type == "class_heritage";
    }
    return IsOneOf(node.type, {"identifier", "shorthand_property_identifier", "call_expression"}) &&
           !node.parent().type.ends_with("_specifier") && node.parent().type != "namespace_export";
  }

  void NoteAlias(const SyntaxNode& node) {
    if (node.type == "variable_declarator") Bind(node["name"], PathOf(node["value"]));
    if (node.type == "assignment_expression") {
      if (const std::string path = PathOf(node["right"]); path.ends_with("()")) {
        Bind(node["left"], path);
      }
    }
    if (node.type != "import_statement") return;
    const std::string module = BuiltInModule(node["source"]);
    if (module.empty()) return;
    for (const SyntaxNode& name : node.subtree()) {
      if (!Declares(name)) continue;
      const std::string_view member = name.parent()["name"].text;
      Bind(name, member.empty() || member == "default" ? module : Member(module, member));
    }
  }

  void Bind(const SyntaxNode& target, const std::string& path) {
    if (path.empty()) return;
    if (target.type == "object_pattern") {
      for (const SyntaxNode* part = &target.Child(0); *part; part = &part->Next()) {
        if (part->type == "shorthand_property_identifier_pattern") {
          Bind(*part, Member(path, part->text));
        } else if ((*part)["key"].type == "property_identifier" && (*part)["value"].is_token()) {
          Bind((*part)["value"], Member(path, (*part)["key"].text));
        }
      }
    } else if (const auto found = declarations_.find(target.text);
               found != declarations_.end() && found->second == 1) {
      aliases_.emplace(target.text, path);
    }
  }

  static std::string Member(const std::string& owner, std::string_view name) {
    if (owner.empty() || HasNoFixedMembers(owner)) return "";
    if (owner.ends_with("()") && !IsOneOf(name, {"ref", "unref", "hasRef"}) &&
        (name != "refresh" || owner == "setImmediate()")) {
      return "";
    }
    std::string path = absl::StrCat(owner, ".", name);
    return IsOfChildProcess(path) ? "" : path;
  }

  // The runtime's name for the value of an expression. Empty if it has none, or none that is sure.
  std::string PathOf(const SyntaxNode& node, int depth = 0) const {
    constexpr int kLongestChain = 8;
    if (depth > kLongestChain) return "";
    if (node.type == "member_expression") {
      return node["optional_chain"] || node.parent()["optional_chain"]
                 ? ""
                 : Member(PathOf(node["object"], depth + 1), node["property"].text);
    }
    if (node.type == "call_expression") {
      if (node["function"].text == "require") return BuiltInModule(node["arguments"].Child(0));
      const std::string function = PathOf(node["function"], depth + 1);
      return IsOneOf(function, {"setTimeout", "setInterval", "setImmediate"}) ? function + "()"
                                                                              : "";
    }
    if (!IsOneOf(node.type, {"identifier", "shorthand_property_identifier"})) return "";
    if (const auto alias = aliases_.find(node.text); alias != aliases_.end()) return alias->second;
    if (declarations_.contains(node.text) || node.text == "arguments") return "";
    return std::string(node.text);
  }

  const base::SyntaxTree tree_;
  bool is_module_;
  std::map<std::string_view, int> declarations_;
  std::map<std::string_view, std::string> aliases_;
};

}  // namespace

void Needs::Add(const Needs& other) {
  of_scripts.insert(other.of_scripts.begin(), other.of_scripts.end());
  of_modules.insert(other.of_modules.begin(), other.of_modules.end());
}

Needs DeriveNeeds(const std::map<std::string, std::string>& files) {
  std::list<FileReader> readers;
  std::set<std::string> optional;
  for (const auto& [path, text] : files) {
    if (path.ends_with(".js") || path.ends_with(".cjs") || path.ends_with(".mjs")) {
      readers.emplace_back(path, text).AddOptionalNames(optional);
    }
  }
  Needs needs;
  for (const FileReader& reader : readers) needs.Add(reader.Read(optional));
  return needs;
}

}  // namespace tickwise::conformance
