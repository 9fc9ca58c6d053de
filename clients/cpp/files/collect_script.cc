#include "clients/cpp/files/collect_script.h"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "base/modules/module_resolver.h"
#include "base/paths.h"
#include "clients/cpp/files/named_files.h"

namespace tickwise::files {
namespace {

// A script's working directory is /home/user/project, whatever the real one is.
const std::initializer_list<std::string_view> kWaysUp = {".", "..", "../.."};
const std::initializer_list<std::string_view> kWaysBackDown = {"../project", "../../user",
                                                               "../../../home"};
constexpr std::string_view kAboveTheRoot = "../../../../";

bool IsAtOrBelow(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

// Whether a path from the real working directory leads to a place of its own from the script's.
bool FitsAroundWorkingDirectory(const std::string& name) {
  return !name.starts_with(kAboveTheRoot) &&
         std::ranges::none_of(kWaysBackDown,
                              [&](std::string_view way) { return IsAtOrBelow(name, way); });
}

// Works with absolute paths, and names them as the user would only at the end.
class Collector final : private base::ModuleFiles {
 public:
  Collector(const FileReader& read, const DiskLayout& layout, bool names_are_relative)
      : read_(read), layout_(layout), names_are_relative_(names_are_relative) {}

  CollectedScript Collect(const std::string& given, std::string source) {
    const std::string entry = RealPath(base::JoinPath(layout_.working_directory, given));
    contents_[entry] = std::move(source);
    AddSource(entry);
    while (!unread_.empty()) {
      const std::string path = std::move(unread_.back());
      unread_.pop_back();
      Follow(path);
    }
    return Named(entry);
  }

 private:
  const std::string* Content(const std::string& path) override {
    const auto [place, is_new] = contents_.try_emplace(path);
    std::optional<std::string>& content = place->second;
    if (is_new) content = read_(NameOf(path));
    // The model only needs to know that an add-on is there.
    if (content && path.ends_with(".node")) content->clear();
    return content ? &*content : nullptr;
  }

  // Other links keep the names under which the user knows them.
  std::optional<std::string> LinkTarget(const std::string& path) override {
    if (!layout_.link_target || !base::IsInNodeModules(path)) return std::nullopt;
    const auto [place, is_new] = links_.try_emplace(path);
    if (is_new) place->second = layout_.link_target(path);
    return place->second;
  }

  void AddSource(const std::string& path) {
    if (!path.ends_with(".json") && sources_.insert(path).second) unread_.push_back(path);
  }

  void Follow(const std::string& path) {
    if (!path.ends_with(".cjs") && !path.ends_with(".mjs")) resolver_.ScopeOf(path, *this);
    for (NamedFile& named : FindNamedFiles(*Content(path), base::IsTypeScriptPath(path))) {
      if (named.kind == NamedFile::Kind::kDataInWorkingDirectory) {
        data_.emplace_back("", std::move(named.name));
      } else if (named.kind == NamedFile::Kind::kDataBesideSource) {
        data_.emplace_back(path, std::move(named.name));
      } else {
        AddModule(named, path);
      }
    }
  }

  // The profile is not known yet, so this takes what each generation of Node would.
  void AddModule(const NamedFile& named, const std::string& parent) {
    const bool stays_inside =
        named.name.starts_with('.') &&
        !base::JoinPath(base::FolderOf(NameOf(parent)), named.name).starts_with("..");
    const bool is_import = named.kind == NamedFile::Kind::kImported;
    for (const auto& [reads_exports, takes_module_sync] :
         {std::pair(true, true), {true, false}, {is_import, false}}) {
      const base::ResolvedModule& found = resolver_.Resolve(
          {named.name, parent, is_import, reads_exports, takes_module_sync}, *this);
      if (found.name.starts_with('/')) {
        AddSource(found.name);
        may_come_back_ = may_come_back_ || (!stays_inside && !base::IsInNodeModules(found.name));
      }
      if (reads_exports && !found.missing_package.empty()) missing_.insert(found.missing_package);
    }
  }

  std::string NameOf(const std::string& path) const {
    if (!names_are_relative_) return path;
    return std::filesystem::path(path).lexically_relative(layout_.working_directory);
  }

  CollectedScript Named(const std::string& entry) {
    std::erase_if(contents_, [](const auto& each) { return !each.second; });
    std::erase_if(links_, [](const auto& each) { return !each.second; });
    const auto paths = std::views::keys(contents_);
    const auto fits = [&](const std::string& path) {
      return FitsAroundWorkingDirectory(NameOf(path));
    };
    if (!links_.empty() || std::ranges::any_of(paths, base::IsInNodeModules)) {
      names_are_relative_ = names_are_relative_ && std::ranges::all_of(paths, fits) &&
                            std::ranges::all_of(std::views::keys(links_), fits);
    }

    CollectedScript script;
    script.entry = NameOf(entry);
    script.missing_packages = std::move(missing_);
    for (auto& [path, content] : contents_) script.files[NameOf(path)] = *std::move(content);
    for (const auto& [path, target] : links_) script.links[NameOf(path)] = NameOf(*target);
    if (names_are_relative_ && may_come_back_) LinkWaysBack(script);
    for (const auto& [source, path] : data_) {
      const std::string name =
          base::JoinPath(source.empty() ? "" : base::FolderOf(NameOf(source)), path);
      if (script.files.contains(name)) continue;
      if (std::optional<std::string> content = read_(name))
        script.files[name] = *std::move(content);
    }
    return script;
  }

  // A specifier may leave the working directory, and come back into it by its real name.
  void LinkWaysBack(CollectedScript& script) const {
    std::filesystem::path folder = layout_.working_directory;
    for (const std::string_view way_up : kWaysUp) {
      if (!folder.has_filename()) break;
      const std::string by_name =
          base::JoinPath(base::JoinPath(way_up, ".."), folder.filename().string());
      folder = folder.parent_path();
      if (FitsAroundWorkingDirectory(by_name)) script.links[by_name] = way_up;
    }
  }

  const FileReader& read_;
  const DiskLayout& layout_;
  bool names_are_relative_;
  base::ModuleResolver resolver_;
  // Both also hold the paths where there was nothing.
  std::map<std::string, std::optional<std::string>> contents_;
  std::map<std::string, std::optional<std::string>> links_;
  std::set<std::string> sources_;
  std::vector<std::string> unread_;
  bool may_come_back_ = false;
  // The source that a path starts from, which is empty for the working directory, and the path.
  std::vector<std::pair<std::string, std::string>> data_;
  std::set<std::string> missing_;
};

}  // namespace

CollectedScript CollectScript(const std::string& entry, std::string source, const FileReader& read,
                              const DiskLayout& layout) {
  return Collector(read, layout, !entry.starts_with('/')).Collect(entry, std::move(source));
}

}  // namespace tickwise::files
