// Node's rules for which file a `require` or an `import` means. The client applies them to the disk
// to learn what to send, and the engine to what was sent, so the two agree. One thread at a time
// may use a resolver.

#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/modules/package_json.h"

namespace tickwise::base {

// Every path here is absolute.
class ModuleFiles {
 public:
  virtual ~ModuleFiles() = default;

  // Null unless there is a regular file. The path has no link in it.
  virtual const std::string* Content(const std::string& path) = 0;
  // The real path, if `path` is a symbolic link that loading follows.
  virtual std::optional<std::string> LinkTarget(const std::string& path) = 0;

  std::string RealPath(std::string_view path);
};

struct ModuleRequest {
  auto operator<=>(const ModuleRequest&) const = default;

  std::string specifier;
  // The real path of the file that asks.
  std::string parent;
  bool is_import = false;
  // Whether this Node knows `exports` and `imports`, and the condition "module-sync".
  bool reads_exports = true;
  bool takes_module_sync = true;
};

struct ResolvedModule {
  // A real path, or "node:" and the name of a built-in module. Empty on a failure.
  std::string name;
  // Node would not find it, but TypeScript's compiler would.
  bool needs_compiler = false;
  // Node's code for the failure, and our words for it.
  std::string error_code;
  std::string error;
  // The package, if the failure is that no folder has it.
  std::string missing_package;
};

class ModuleResolver {
 public:
  // Each call must give the same files.
  const ResolvedModule& Resolve(const ModuleRequest& request, ModuleFiles& files);
  // The folder of the package.json that governs the file at `path`.
  std::optional<std::string> ScopeOf(const std::string& path, ModuleFiles& files);
  // Null if the folder has none.
  const PackageJson* PackageIn(const std::string& folder, ModuleFiles& files);

 private:
  std::map<ModuleRequest, ResolvedModule> resolved_;
  std::map<std::string, std::optional<PackageJson>> packages_;
};

// Whether some Node, or the model, has such a module, which then hides any package of that name.
bool IsBuiltinModule(std::string_view specifier);
bool IsTypeScriptPath(std::string_view path);
// Whether `path` is a node_modules folder, or lies in one.
bool IsInNodeModules(std::string_view path);

}  // namespace tickwise::base
