#include "service/subject_reader.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/js/script.h"
#include "engine/js/script_subject.h"
#include "engine/program/program_subject.h"
#include "service/program_reader.h"

namespace tickwise {
namespace {

absl::StatusOr<Script> ReadScript(const v1::Script& message, const Limits& limits) {
  uint64_t bytes = message.source().size();
  for (const auto& [path, content] : message.files()) bytes += content.size();
  if (bytes > limits.max_source_bytes) {
    return OverLimit("max-source-bytes", limits.max_source_bytes,
                     absl::StrCat("the script's files have ", bytes, " bytes"));
  }
  const absl::StatusOr<Micros> latency =
      ReadDuration("script.io_latency_ms", message.io_latency_ms());
  if (!latency.ok()) return latency.status();

  Script script;
  script.files = {message.files().begin(), message.files().end()};
  script.entry = message.entry();
  script.argv = {message.argv().begin(), message.argv().end()};
  script.env = {message.env().begin(), message.env().end()};
  script.io_latency = *latency;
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

}  // namespace

absl::StatusOr<const NodeProfile*> ReadProfile(std::string_view name) {
  if (const NodeProfile* profile = FindNodeProfile(name.empty() ? kDefaultProfile : name)) {
    return profile;
  }
  std::string problem = absl::StrCat("there is no ", Quote(name), "; choose from");
  const v1::ListProfilesResponse known = ListProfiles();
  for (const v1::Profile& profile : known.profiles())
    absl::StrAppend(&problem, " ", profile.name());
  return InvalidField("profile", problem);
}

v1::ListProfilesResponse ListProfiles() {
  v1::ListProfilesResponse response;
  for (const NodeProfile& node : NodeProfiles()) {
    v1::Profile& profile = *response.add_profiles();
    profile.set_name(node.name);
    profile.set_description(
        absl::StrCat("Node ", node.node_version, " with libuv ", node.libuv_version));
    profile.set_is_default(node.name == kDefaultProfile);
  }
  return response;
}

absl::StatusOr<std::unique_ptr<Subject>> ReadSubject(const v1::Program& program,
                                                     std::string_view profile_name) {
  const absl::StatusOr<const NodeProfile*> profile = ReadProfile(profile_name);
  if (!profile.ok()) return profile.status();
  absl::StatusOr<Program> linked = ReadProgram(program, **profile);
  if (!linked.ok()) return linked.status();
  return MakeProgramSubject(*std::move(linked), **profile);
}

absl::StatusOr<std::unique_ptr<Subject>> ReadSubject(const v1::Script& script,
                                                     std::string_view profile_name,
                                                     const Limits& limits) {
  const absl::StatusOr<const NodeProfile*> profile = ReadProfile(profile_name);
  if (!profile.ok()) return profile.status();
  if (!script.user_events().empty()) {
    return InvalidField("script.user_events", absl::StrCat((*profile)->name, " has no user"));
  }
  absl::StatusOr<Script> files = ReadScript(script, limits);
  if (!files.ok()) return files.status();
  return MakeScriptSubject(*std::move(files), **profile);
}

}  // namespace tickwise
