#include "engine/js/source/sources.h"

#include <algorithm>
#include <cstddef>

#include "absl/crc/crc32c.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/paths.h"
#include "base/text.h"

namespace tickwise::engine {
namespace {

constexpr int kLineBits = 20;
constexpr Site kLastLine = (1 << kLineBits) - 1;
constexpr size_t kMostFiles = (size_t{1} << (32 - kLineBits)) - 1;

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

const std::string* Sources::Content(std::string_view path) const {
  const auto found = script_.files.find(std::string(path));
  return found == script_.files.end() ? nullptr : &found->second;
}

const Sources::Code& Sources::Compiled(const std::string& name, std::string_view source,
                                       CodeKind kind) {
  const Site site = SiteOf(name, 1);
  const std::string& shown_name = site == kNoSite ? name : paths_[(site >> kLineBits) - 1].second;
  return files_.try_emplace(name, name, shown_name, source).first->second.Compiled(kind, watching_);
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
  std::string text = absl::StrCat(digest(*Content(script_.entry)));
  for (const uint32_t other : others) absl::StrAppend(&text, " ", other);
  return digest(text);
}

}  // namespace tickwise::engine
