// A script's files by absolute path, each compiled at most once, and the sites in them. A script's
// Subject owns one for all its runs, and the guest of each run reads it, on the thread of that run.

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/js/quickjs/bytecode.h"
#include "engine/js/source/script.h"
#include "engine/js/source/source_file.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

class Sources {
 public:
  using Code = SourceFile::Code;

  static absl::StatusOr<Sources> Make(Script script);

  const Script& script() const { return script_; }
  // Null if there is no such file.
  const std::string* Content(std::string_view path) const;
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
};

}  // namespace tickwise::engine
