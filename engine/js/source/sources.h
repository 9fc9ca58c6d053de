#ifndef TICKWISE_ENGINE_JS_SOURCE_SOURCES_H_
#define TICKWISE_ENGINE_JS_SOURCE_SOURCES_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/js/quickjs/bytecode.h"
#include "engine/js/source/script.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

// A script's files by absolute path, each compiled at most once, and the sites in them.
class Sources {
 public:
  struct Code : Bytecode {
    // Uses of the language that some runtime treats otherwise than QuickJS; see source_features.h.
    std::vector<std::string_view> features;
  };

  static absl::StatusOr<Sources> Make(Script script);

  const Script& script() const { return script_; }
  // Null if there is no such file.
  const std::string* Content(std::string_view path) const;
  // Compiles `source` the first time that `name` is asked for.
  const Code& Compiled(const std::string& name, std::string_view source, CodeKind kind);

  // Whether code from now on also watches for what V8 does otherwise, which only a search needs.
  void set_watching(bool watching) { watching_ = watching; }

  // kNoSite if `path` is not one of the files.
  Site SiteOf(std::string_view path, int line) const;
  SourceLocation Locate(Site site) const;
  uint32_t Fingerprint() const;

 private:
  Sources() = default;

  // With absolute paths.
  Script script_;
  // Absolute and as given, in order.
  std::vector<std::pair<std::string, std::string>> paths_;
  bool watching_ = false;
  std::map<std::tuple<std::string, CodeKind, bool>, Code> compiled_;
};

}  // namespace tickwise::engine

#endif  // TICKWISE_ENGINE_JS_SOURCE_SOURCES_H_
