// A script's files by absolute path, each compiled at most once, and the sites in them. A script's
// Subject owns one for all its runs, and the guest of each run reads it, on the thread of that run.

#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/modules/module_resolver.h"
#include "engine/js/quickjs/bytecode.h"
#include "engine/js/source/readers.h"
#include "engine/js/source/script.h"
#include "engine/js/source/source_file.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

class Sources final : public base::ModuleFiles {
 public:
  using Code = SourceFile::Code;

  static absl::StatusOr<Sources> Make(Script script);

  const Script& script() const { return script_; }
  // Null if there is no such file.
  const std::string* Content(const std::string& path) override;
  std::optional<std::string> LinkTarget(const std::string& path) override;
  base::ModuleResolver& resolver() { return resolver_; }
  // As the user gave it, if it is one of the files.
  const std::string& ShownName(const std::string& path) const;

  // Each of these three reads its answer once. The first call for a TypeScript file decides what it
  // is compiled to, so make it before Compiled.
  const ErasedSource& Erased(const std::string& path, bool to_common_js);
  const CommonJsExports& ExportsOf(const std::string& path);
  // The files that seem to say `from 'specifier'`, with or without "node:".
  const std::vector<std::string>& FilesImporting(const std::string& specifier);

  // Compiles `source` the first time that `name` is asked for.
  const Code& Compiled(const std::string& name, std::string_view source, CodeKind kind);
  // Null if Compiled has not been asked for `name`.
  SourceFile* FindCompiled(const std::string& name);
  SourceFile* FindCompiled(Site site);

  // Whether code from now on also watches for what V8 does otherwise, which only a search needs.
  void set_watching(bool watching) { watching_ = watching; }

  // kNoSite if `path` is not one of the files.
  Site SiteOf(std::string_view path, int line) const;
  // The same for a line of one of QuickJS's stack traces.
  Site SiteOfFrame(std::string_view frame) const;
  SourceLocation Locate(Site site) const;
  uint32_t Fingerprint() const;

 private:
  Sources() = default;

  // With absolute paths.
  Script script_;
  // Absolute and as given, in order.
  std::vector<std::pair<std::string, std::string>> paths_;
  bool watching_ = false;
  std::map<std::string, SourceFile> files_;
  base::ModuleResolver resolver_;
  std::map<std::string, ErasedSource> erased_;
  std::map<std::string, CommonJsExports> exports_;
  std::map<std::string, std::vector<std::string>> importers_;
};

}  // namespace tickwise::engine
