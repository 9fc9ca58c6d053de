#include "engine/js/source/sources.h"

#include <algorithm>
#include <cstddef>

#include "absl/crc/crc32c.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/paths.h"
#include "base/syntax/mentions.h"
#include "base/text.h"

namespace tickwise::engine {
namespace {

constexpr int kLineBits = 20;
constexpr Site kLastLine = (1 << kLineBits) - 1;
constexpr size_t kMostFiles = (size_t{1} << (32 - kLineBits)) - 1;

std::string AbsoluteFolder(std::string_view path) {
  std::string absolute = base::JoinPath(kWorkingDirectory, path);
  if (absolute.size() > 1 && absolute.ends_with('/')) absolute.pop_back();
  return absolute;
}

}  // namespace

absl::StatusOr<Sources> Sources::Make(Script script) {
  if (script.files.size() > kMostFiles) {
    return absl::InvalidArgumentError(
        absl::StrCat("a script may have ", kMostFiles, " files at most"));
  }
  Sources sources;
  for (auto& [given, content] : std::exchange(script.files, {})) {
    std::string path = base::JoinPath(kWorkingDirectory, given);
    if (!script.files.emplace(path, std::move(content)).second) {
      return absl::InvalidArgumentError(absl::StrCat("two of the files are at \"", given, "\""));
    }
    sources.paths_.emplace_back(std::move(path), given);
  }
  std::ranges::sort(sources.paths_);
  for (const auto& [link, target] : std::exchange(script.links, {}))
    script.links[AbsoluteFolder(link)] = AbsoluteFolder(target);
  const std::string given =
      std::exchange(script.entry, base::JoinPath(kWorkingDirectory, script.entry));
  if (!script.files.contains(script.entry)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the entry \"", given, "\" is not among the files"));
  }
  const std::string_view entry = script.files[script.entry];
  if (entry.starts_with("\xFF\xFE") || entry.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError(absl::StrCat(given, " is UTF-16; save it as UTF-8"));
  }
  sources.script_ = std::move(script);
  return sources;
}

const std::string* Sources::Content(const std::string& path) {
  const auto found = script_.files.find(path);
  return found == script_.files.end() ? nullptr : &found->second;
}

std::optional<std::string> Sources::LinkTarget(const std::string& path) {
  const auto found = script_.links.find(path);
  return found == script_.links.end() ? std::nullopt : std::optional(found->second);
}

const std::string& Sources::ShownName(const std::string& path) const {
  const Site site = SiteOf(path, 1);
  return site == kNoSite ? path : paths_[(site >> kLineBits) - 1].second;
}

const ErasedSource& Sources::Erased(const std::string& path, bool to_common_js) {
  const auto [place, is_new] = erased_.try_emplace(path);
  const std::string* content = Content(path);
  if (is_new && content != nullptr) place->second = EraseTypes(*content, to_common_js);
  return place->second;
}

const CommonJsExports& Sources::ExportsOf(const std::string& path) {
  const auto [place, is_new] = exports_.try_emplace(path);
  const std::string* content = Content(path);
  if (is_new && content != nullptr) {
    place->second =
        FindCommonJsExports(base::IsTypeScriptPath(path) ? Erased(path, true).text : *content);
  }
  return place->second;
}

const std::vector<std::string>& Sources::FilesImporting(const std::string& specifier) {
  const auto [place, is_new] = importers_.try_emplace(specifier);
  if (!is_new) return place->second;
  const auto names_it = [&](const base::Mention& from) {
    return !from.after.empty() &&
           absl::StripPrefix(from.after.substr(1), "node:").starts_with(specifier + from.after[0]);
  };
  for (const auto& [path, content] : script_.files) {
    if (!base::FindMentions(content, {"from"}, names_it).empty()) place->second.push_back(path);
  }
  return place->second;
}

const Sources::Code& Sources::Compiled(const std::string& name, std::string_view source,
                                       CodeKind kind) {
  const bool is_typescript = base::IsTypeScriptPath(name) && Content(name) != nullptr;
  const auto place = is_typescript
                         ? files_.try_emplace(name, name, ShownName(name), Erased(name, false))
                         : files_.try_emplace(name, name, ShownName(name), source);
  return place.first->second.Compiled(kind, watching_);
}

SourceFile* Sources::FindCompiled(const std::string& name) {
  const auto found = files_.find(name);
  return found == files_.end() ? nullptr : &found->second;
}

SourceFile* Sources::FindCompiled(Site site) {
  return site == kNoSite ? nullptr : FindCompiled(paths_[(site >> kLineBits) - 1].first);
}

Site Sources::SiteOf(std::string_view path, int line) const {
  const auto found = std::ranges::lower_bound(
      paths_, path, {}, [](const auto& each) { return std::string_view(each.first); });
  if (found == paths_.end() || found->first != path) return kNoSite;
  return static_cast<Site>(found - paths_.begin() + 1) << kLineBits |
         std::min<Site>(line, kLastLine);
}

// A frame is "    at NAME (PATH:LINE:COLUMN)".
Site Sources::SiteOfFrame(std::string_view frame) const {
  const size_t open = frame.find(" (/");
  if (open == frame.npos) return kNoSite;
  frame = frame.substr(open + 2, frame.rfind(':') - open - 2);
  const size_t colon = frame.rfind(':');
  int line = 0;
  if (!absl::SimpleAtoi(frame.substr(colon + 1), &line)) return kNoSite;
  return SiteOf(frame.substr(0, colon), line);
}

SourceLocation Sources::Locate(Site site) const {
  const auto& [path, given] = paths_[(site >> kLineBits) - 1];
  const int line = static_cast<int>(site & kLastLine);
  return {.file = given,
          .line = line,
          .phrase = path == script_.entry ? absl::StrCat("line ", line)
                                          : absl::StrCat("line ", line, " of ", given)};
}

// Of the contents alone, as a set. A package.json only stands nearby, and is left out.
uint32_t Sources::Fingerprint() const {
  const auto digest = [](std::string_view content) {
    return static_cast<uint32_t>(absl::ComputeCrc32c(absl::StripTrailingAsciiWhitespace(
        absl::StrReplaceAll(base::WithoutByteOrderMark(content), {{"\r\n", "\n"}}))));
  };
  std::vector<uint32_t> others;
  for (const auto& [path, content] : script_.files) {
    if (path != script_.entry && !path.ends_with("/package.json"))
      others.push_back(digest(content));
  }
  std::ranges::sort(others);
  std::string text = absl::StrCat(digest(script_.files.at(script_.entry)));
  for (const uint32_t other : others) absl::StrAppend(&text, " ", other);
  return digest(text);
}

}  // namespace tickwise::engine
