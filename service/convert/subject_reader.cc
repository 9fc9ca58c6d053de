#include "service/convert/subject_reader.h"

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/browser/page_program.h"
#include "engine/browser/profile.h"
#include "engine/js/node/script_subject.h"
#include "engine/js/page/page_subject.h"
#include "engine/js/source/script.h"
#include "engine/program/program_subject.h"
#include "service/convert/program_reader.h"

namespace tickwise::service {
namespace {

// The page itself refuses what only Node has.
constexpr engine::NodeProfile kPageProfile{.name = engine::kBrowserProfile,
                                           .has_refresh_and_immediate_ref = true};

absl::StatusOr<engine::Script> ReadScript(const v1::Script& message, const Limits& limits) {
  uint64_t bytes = message.source().size();
  for (const auto& [path, content] : message.files()) bytes += content.size();
  for (const auto& [path, target] : message.links()) bytes += path.size() + target.size();
  if (bytes > limits.max_source_bytes) {
    return OverLimit("max-source-bytes", limits.max_source_bytes,
                     absl::StrCat("the script's files have ", bytes, " bytes"));
  }
  ASSIGN_OR_RETURN(const engine::Micros latency,
                   ReadDuration("script.io_latency_ms", message.io_latency_ms()));

  engine::Script script;
  script.files = {message.files().begin(), message.files().end()};
  script.links = {message.links().begin(), message.links().end()};
  script.missing_packages = {message.missing_packages().begin(), message.missing_packages().end()};
  script.entry = message.entry();
  script.argv = {message.argv().begin(), message.argv().end()};
  script.env = {message.env().begin(), message.env().end()};
  script.io_latency = latency;
  if (message.has_source()) {
    if (script.entry.empty()) script.entry = "main.js";
    if (!script.files.emplace(script.entry, message.source()).second) {
      return InvalidField("script.source", Quote(script.entry) + " is also in files");
    }
  }
  if (!script.files.contains(script.entry)) {
    return InvalidField("script.entry", Quote(script.entry) + " is not a key of files");
  }
  return script;
}

absl::StatusOr<std::unique_ptr<engine::Subject>> ReadPage(const v1::Script& message,
                                                          const Limits& limits) {
  std::vector<engine::UserEvent> events;
  for (const v1::UserEvent& event : message.user_events()) {
    const std::string field = absl::StrCat("script.user_events[", events.size(), "]");
    if (event.target().empty()) return InvalidField(field + ".target", "is required");
    if (event.type().empty()) return InvalidField(field + ".type", "is required");
    ASSIGN_OR_RETURN(const engine::Micros time, ReadDuration(field + ".time_ms", event.time_ms()));
    events.push_back({event.target(), event.type(), std::chrono::floor<engine::Millis>(time)});
  }
  ASSIGN_OR_RETURN(engine::Script script, ReadScript(message, limits));
  return engine::MakePageSubject(std::move(script), std::move(events));
}

absl::StatusOr<std::unique_ptr<engine::Subject>> ReadPage(const v1::Program& program) {
  ASSIGN_OR_RETURN(engine::Program linked, ReadProgram(program, kPageProfile));
  return engine::MakePageProgramSubject(std::move(linked));
}

}  // namespace

absl::StatusOr<const engine::NodeProfile*> ReadProfile(std::string_view name) {
  if (const engine::NodeProfile* profile =
          engine::FindNodeProfile(name.empty() ? engine::kDefaultProfile : name)) {
    return profile;
  }
  if (name == engine::kBrowserProfile) return &kPageProfile;
  std::string problem = absl::StrCat("there is no ", Quote(name), "; choose from");
  const v1::ListProfilesResponse known = ListProfiles();
  for (const v1::Profile& profile : known.profiles())
    absl::StrAppend(&problem, " ", profile.name());
  return InvalidField("profile", problem);
}

v1::ListProfilesResponse ListProfiles() {
  v1::ListProfilesResponse response;
  for (const engine::NodeProfile& node : engine::NodeProfiles()) {
    v1::Profile& profile = *response.add_profiles();
    profile.set_name(node.name);
    profile.set_description(
        absl::StrCat("Node ", node.node_version, " with libuv ", node.libuv_version));
    profile.set_is_default(node.name == engine::kDefaultProfile);
  }
  v1::Profile& browser = *response.add_profiles();
  browser.set_name(engine::kBrowserProfile);
  browser.set_description(engine::kBrowserDescription);
  return response;
}

absl::StatusOr<std::unique_ptr<engine::Subject>> ReadSubject(const v1::Program& program,
                                                             std::string_view profile_name) {
  if (profile_name == engine::kBrowserProfile) return ReadPage(program);
  ASSIGN_OR_RETURN(const engine::NodeProfile* profile, ReadProfile(profile_name));
  ASSIGN_OR_RETURN(engine::Program linked, ReadProgram(program, *profile));
  return engine::MakeProgramSubject(std::move(linked), *profile);
}

absl::StatusOr<std::unique_ptr<engine::Subject>> ReadSubject(const v1::Script& script,
                                                             std::string_view profile_name,
                                                             const Limits& limits) {
  if (profile_name == engine::kBrowserProfile) return ReadPage(script, limits);
  ASSIGN_OR_RETURN(const engine::NodeProfile* profile, ReadProfile(profile_name));
  if (!script.user_events().empty()) {
    return InvalidField("script.user_events", absl::StrCat(profile->name, " has no user"));
  }
  ASSIGN_OR_RETURN(engine::Script files, ReadScript(script, limits));
  return engine::MakeScriptSubject(std::move(files), *profile);
}

}  // namespace tickwise::service
