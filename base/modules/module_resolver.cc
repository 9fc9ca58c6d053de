#include "base/modules/module_resolver.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/paths.h"

namespace tickwise::base {
namespace {

using Endings = std::initializer_list<std::string_view>;

// Mocha is among them, since the model has its own.
constexpr std::string_view kBuiltinModules =
    " assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram"
    " diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector"
    " inspector/promises mocha module net os path path/posix path/win32 perf_hooks process punycode"
    " querystring readline readline/promises repl stream stream/consumers stream/promises"
    " stream/web string_decoder sys timers timers/promises tls trace_events tty url util"
    " util/types v8 vm wasi worker_threads zlib ";

bool IsPath(std::string_view specifier) {
  const std::string_view first = specifier.substr(0, specifier.find('/'));
  return first == "." || first == ".." || specifier.starts_with('/');
}

// `folder` and those above it, nearest first.
std::vector<std::string> FoldersUpFrom(std::string folder) {
  std::vector<std::string> folders = {std::move(folder)};
  while (folders.back().size() > 1) folders.push_back(FolderOf(folders.back()));
  return folders;
}

ResolvedModule Found(std::string name, bool needs_compiler = false) {
  ResolvedModule found;
  found.name = std::move(name);
  found.needs_compiler = needs_compiler;
  return found;
}

ResolvedModule Failed(std::string code, std::string error) {
  ResolvedModule failed;
  failed.error_code = std::move(code);
  failed.error = std::move(error);
  return failed;
}

// The steps for one request.
class Lookup {
 public:
  Lookup(const ModuleRequest& request, ModuleResolver& resolver, ModuleFiles& files)
      : request_(request), resolver_(resolver), files_(files) {
    conditions_ = {"node", "node-addons", request.is_import ? "import" : "require"};
    if (request.takes_module_sync) conditions_.emplace_back("module-sync");
  }

  ResolvedModule Run() {
    const std::string& specifier = request_.specifier;
    if (IsPath(specifier)) return AtPath(JoinPath(FolderOf(request_.parent), specifier));
    if (specifier.starts_with('#') && request_.reads_exports) {
      const std::optional<std::string> scope = resolver_.ScopeOf(request_.parent, files_);
      if (scope && resolver_.PackageIn(*scope, files_)->Has("imports"))
        return Mapped(*scope, specifier);
      if (request_.is_import) return Unmapped(specifier);
    }
    return InPackages(specifier, request_.parent);
  }

 private:
  std::optional<std::string> FirstFile(std::string_view start, Endings endings) {
    for (const std::string_view ending : endings) {
      std::string path = files_.RealPath(absl::StrCat(start, ending));
      if (files_.Content(path) != nullptr) return path;
    }
    return std::nullopt;
  }

  std::optional<std::string> AsFile(const std::string& path) {
    if (path.ends_with('/')) return std::nullopt;
    return FirstFile(path, {"", ".js", ".json", ".node"});
  }

  std::optional<std::string> IndexOf(const std::string& folder) {
    return FirstFile(JoinPath(folder, "index"), {".js", ".json", ".node"});
  }

  std::optional<std::string> AsFolder(const std::string& folder) {
    const PackageJson* package = resolver_.PackageIn(files_.RealPath(folder), files_);
    const std::string main = package == nullptr ? "" : package->Text("main");
    if (!main.empty()) {
      const std::string target = JoinPath(folder, main);
      if (auto file = AsFile(target)) return file;
      if (auto file = IndexOf(target)) return file;
    }
    return IndexOf(folder);
  }

  std::optional<std::string> AsRequired(const std::string& path) {
    const std::optional<std::string> file = AsFile(path);
    return file ? file : AsFolder(path);
  }

  // TypeScript names a source without its ending, or by the ending of what it compiles to.
  std::optional<std::string> AsCompiled(const std::string& path) {
    for (const std::string_view ending : {".js", ".mjs", ".cjs"}) {
      if (!path.ends_with(ending)) continue;
      if (auto file = FirstFile(path.substr(0, path.size() - 2), {"ts"})) return file;
    }
    if (auto file = FirstFile(path, {".ts"})) return file;
    if (auto file = AsRequired(path)) return file;
    return FirstFile(JoinPath(path, "index"), {".ts"});
  }

  ResolvedModule AtPath(const std::string& path, bool is_exact = false) {
    if (auto file = is_exact || request_.is_import ? FirstFile(path, {""}) : AsRequired(path))
      return Found(*std::move(file));
    if (IsTypeScriptPath(request_.parent)) {
      if (auto file = AsCompiled(path)) return Found(*std::move(file), /*needs_compiler=*/true);
    }
    return NotFound("module", request_.specifier);
  }

  ResolvedModule NotFound(std::string_view kind, std::string_view name) const {
    return Failed(request_.is_import ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND",
                  absl::StrCat("Cannot find ", kind, " '", name, "'"));
  }

  ResolvedModule Unmapped(std::string_view name) const {
    const bool is_import = name.starts_with('#');
    return Failed(is_import ? "ERR_PACKAGE_IMPORT_NOT_DEFINED" : "ERR_PACKAGE_PATH_NOT_EXPORTED",
                  absl::StrCat("'", request_.specifier, "' is not among the \"",
                               is_import ? "imports" : "exports", "\" of its package.json"));
  }

  // Through the `exports` or the `imports` of the package in `folder`.
  ResolvedModule Mapped(const std::string& folder, std::string_view name) {
    const PackageTarget target = resolver_.PackageIn(folder, files_)->Match(name, conditions_);
    if (target.kind == PackageTarget::Kind::kInvalid) {
      return Failed("ERR_INVALID_PACKAGE_TARGET",
                    absl::StrCat("The package.json of '", request_.specifier,
                                 "' has the invalid target '", target.text, "'"));
    }
    if (target.kind != PackageTarget::Kind::kFound) return Unmapped(name);
    if (target.text.starts_with("./"))
      return AtPath(JoinPath(folder, target.text), /*is_exact=*/true);
    return InPackages(target.text, JoinPath(folder, "package.json"));
  }

  ResolvedModule InPackages(const std::string& specifier, const std::string& from) {
    if (IsBuiltinModule(specifier))
      return Found(specifier.starts_with("node:") ? specifier : "node:" + specifier);
    size_t end = specifier.find('/');
    if (specifier.starts_with('@') && end != specifier.npos) end = specifier.find('/', end + 1);
    const std::string name = specifier.substr(0, end);
    const std::string part = "." + specifier.substr(name.size());

    if (const auto scope = resolver_.ScopeOf(from, files_); scope && request_.reads_exports) {
      const PackageJson& own = *resolver_.PackageIn(*scope, files_);
      if (own.Has("exports") && own.Text("name") == name) return Mapped(*scope, part);
    }
    bool is_installed = false;
    for (const std::string& folder : FoldersUpFrom(FolderOf(from))) {
      if (folder.ends_with("/node_modules")) continue;
      const std::string packages = JoinPath(folder, "node_modules");
      const std::string root = files_.RealPath(JoinPath(packages, name));
      const PackageJson* package = resolver_.PackageIn(root, files_);
      if (package != nullptr && !package->is_valid()) {
        return Failed("ERR_INVALID_PACKAGE_CONFIG",
                      absl::StrCat("The package.json of '", name, "' is not valid JSON"));
      }
      if (package != nullptr && request_.reads_exports && package->Has("exports"))
        return Mapped(root, part);
      ResolvedModule found = WithoutExports(JoinPath(packages, specifier), part == ".");
      // Only `require` goes on to the next copy of a package.
      if (!found.name.empty() || (package != nullptr && request_.is_import)) return found;
      is_installed = is_installed || package != nullptr;
    }
    if (is_installed) return NotFound("module", specifier);
    ResolvedModule missing = NotFound("package", name);
    missing.missing_package = name;
    return missing;
  }

  ResolvedModule WithoutExports(const std::string& path, bool is_main) {
    if (!is_main || !request_.is_import) return AtPath(path);
    std::optional<std::string> file = AsFolder(path);
    return file ? Found(*std::move(file)) : NotFound("module", request_.specifier);
  }

  const ModuleRequest& request_;
  ModuleResolver& resolver_;
  ModuleFiles& files_;
  std::vector<std::string_view> conditions_;
};

}  // namespace

std::string ModuleFiles::RealPath(std::string_view path) {
  std::string real;
  for (const std::string_view part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    absl::StrAppend(&real, real.ends_with('/') ? "" : "/", part);
    if (std::optional<std::string> target = LinkTarget(real)) real = *std::move(target);
  }
  return real.empty() ? "/" : real;
}

const ResolvedModule& ModuleResolver::Resolve(const ModuleRequest& request, ModuleFiles& files) {
  const auto [place, is_new] = resolved_.try_emplace(request);
  if (is_new) place->second = Lookup(request, *this, files).Run();
  return place->second;
}

std::optional<std::string> ModuleResolver::ScopeOf(const std::string& path, ModuleFiles& files) {
  for (std::string& folder : FoldersUpFrom(FolderOf(path))) {
    if (folder.ends_with("/node_modules")) break;
    if (PackageIn(folder, files) != nullptr) return std::move(folder);
  }
  return std::nullopt;
}

const PackageJson* ModuleResolver::PackageIn(const std::string& folder, ModuleFiles& files) {
  const auto [place, is_new] = packages_.try_emplace(folder);
  std::optional<PackageJson>& package = place->second;
  if (is_new) {
    if (const std::string* text = files.Content(files.RealPath(JoinPath(folder, "package.json"))))
      package.emplace(*text);
  }
  return package ? &*package : nullptr;
}

bool IsBuiltinModule(std::string_view specifier) {
  return specifier.starts_with("node:") ||
         (!absl::StrContains(specifier, ' ') &&
          absl::StrContains(kBuiltinModules, absl::StrCat(" ", specifier, " ")));
}

bool IsTypeScriptPath(std::string_view path) {
  return path.ends_with(".ts") || path.ends_with(".mts") || path.ends_with(".cts");
}

bool IsInNodeModules(std::string_view path) {
  return absl::StrContains(path, "/node_modules/") || path.ends_with("/node_modules");
}

}  // namespace tickwise::base
