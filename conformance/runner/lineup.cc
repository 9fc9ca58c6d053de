#include "conformance/runner/lineup.h"

#include <algorithm>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/node/profile.h"
#include "runtimes/chromium/chromium.h"
#include "runtimes/runtime_info.h"

namespace tickwise::conformance {
namespace {

std::string LacksCall(std::string_view name) {
  return absl::StrCat("the server lacks tickwise.v1.OrderService/", name,
                      "; a testee must serve ListProfiles and Run");
}

std::string NameOf(const runtimes::RuntimeInfo& info, const std::string& command) {
  if (info.product.empty()) return command;
  return info.version.empty() ? info.product : absl::StrCat(info.product, " ", info.version);
}

}  // namespace

absl::StatusOr<Profiles> Profiles::Of(const Client& client) {
  const absl::StatusOr<v1::ListProfilesResponse> list = client.ListProfiles();
  if (absl::IsUnimplemented(list.status()))
    return absl::UnimplementedError(LacksCall("ListProfiles"));
  RETURN_IF_ERROR(list.status());
  Profiles profiles;
  for (const v1::Profile& profile : list->profiles()) {
    profiles.names.push_back(profile.name());
    if (profile.is_default() || profiles.default_name.empty())
      profiles.default_name = profile.name();
  }
  if (profiles.names.empty()) return absl::FailedPreconditionError("the server lists no profile");
  return profiles;
}

absl::StatusOr<std::vector<std::string>> Profiles::Choose(
    const std::vector<std::string>& wanted) const {
  if (wanted.empty()) return std::vector{default_name};
  const std::vector<std::string> words = absl::StrSplit(absl::StrJoin(wanted, ","), ',');
  for (const std::string& word : words) {
    if (word != "all" && word != kStandardProfile && std::ranges::count(names, word) == 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--profile: `", word, "` is none of ", absl::StrJoin(names, ", "), ", standard and all"));
    }
  }
  std::vector<std::string> chosen = names;
  if (std::ranges::count(words, "all") == 0) {
    std::erase_if(chosen,
                  [&](const std::string& name) { return std::ranges::count(words, name) == 0; });
  }
  if (std::ranges::count(words, kStandardProfile) > 0) chosen.emplace_back(kStandardProfile);
  return chosen;
}

std::optional<std::string> WhyServerRunsNothing(const Client& client) {
  v1::RunRequest of_program;
  of_program.mutable_program()->add_main()->set_log("a");
  v1::RunRequest of_script;
  of_script.mutable_script()->set_source("");
  // A server may well run only one of the two kinds.
  const bool lacks_run = absl::IsUnimplemented(client.Run(of_program).status()) &&
                         absl::IsUnimplemented(client.Run(of_script).status());
  return lacks_run ? std::optional(LacksCall("Run")) : std::nullopt;
}

absl::StatusOr<std::vector<Contender>> LineUp(const std::vector<std::string>& commands,
                                              const Runtime& settings,
                                              const std::vector<std::string>& wanted,
                                              const std::vector<Case>& cases, const Client& judge) {
  ASSIGN_OR_RETURN(const Profiles profiles, Profiles::Of(judge));
  std::vector<Contender> contenders;
  std::map<std::string, int> namesakes;
  for (const std::string& command : commands) {
    absl::StatusOr<std::shared_ptr<runtimes::Chromium>> browser =
        std::shared_ptr<runtimes::Chromium>();
    if (runtimes::NamesChromium(command)) browser = runtimes::Chromium::Start(command);
    RETURN_IF_ERROR(browser.status());
    ASSIGN_OR_RETURN(
        runtimes::RuntimeInfo info,
        *browser ? runtimes::RuntimeInfo{.product = "Chromium", .version = (*browser)->version()}
                 : runtimes::ProbeRuntime(command));
    if (settings.erratic && !info.IsNode()) {
      return absl::InvalidArgumentError(absl::StrCat("--erratic: `", command, "` is not Node"));
    }
    std::vector<std::string> names = wanted;
    if (names.empty() && *browser) names = {"browser"};
    if (names.empty() && info.IsNode()) {
      ASSIGN_OR_RETURN(const std::string own,
                       runtimes::ProfileOfNode(info.node_version, info.uv_version));
      names = {own};
    }
    // A server does not list the variants.
    const bool is_variant = names.size() == 1 && engine::FindNodeProfile(names[0]) != nullptr &&
                            engine::ListedProfileOf(names[0]) != names[0];
    ASSIGN_OR_RETURN(const std::vector<std::string> chosen,
                     is_variant ? names : profiles.Choose(names));
    Runtime runtime = settings;
    runtime.command = command;
    runtime.browser = *browser;
    runtime.name = NameOf(info, command);
    if (const int count = ++namesakes[runtime.name]; count > 1) {
      absl::StrAppend(&runtime.name, " (", count, ")");
    }
    runtime.info = std::move(info);
    for (const std::string& profile : chosen) {
      RETURN_IF_ERROR(runtime.Probe(cases, profile));
      contenders.push_back({runtime, Model(judge, profile)});
    }
  }
  return contenders;
}

}  // namespace tickwise::conformance
