#include "conformance/needs/probe.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "base/json.h"
#include "base/scratch_folder.h"
#include "base/status_macros.h"
#include "base/subprocess.h"
#include "conformance/needs/probe_script.h"

namespace tickwise::conformance {
namespace {

std::string ProbeSource(const std::set<std::string>& needs, bool is_module) {
  std::string locals;
  for (const char* name : {"require", "module", "exports", "__filename", "__dirname"}) {
    absl::StrAppend(&locals, name, ": typeof ", name, " !== 'undefined', ");
  }
  return absl::StrCat(NeedsProbeScript().front().contents, "probe(", base::ToJson(needs), ", {",
                      locals, base::ToJson(kEsModules), ": true}, (name) => ",
                      is_module ? "import(name));\nexport {};\n" : "require(name));\n");
}

absl::StatusOr<std::map<std::string, std::string>> Ask(std::string_view command,
                                                       const std::set<std::string>& needs,
                                                       bool is_module) {
  std::map<std::string, std::string> answers;
  if (needs.empty()) return answers;
  ASSIGN_OR_RETURN(const base::ScratchFolder folder, base::ScratchFolder::Create());
  const std::string path = folder.path() / (is_module ? "needs-probe.mjs" : "needs-probe.cjs");
  RETURN_IF_ERROR(base::WriteWholeFile(path, ProbeSource(needs, is_module)));
  ASSIGN_OR_RETURN(const base::SubprocessResult run,
                   base::RunSubprocess(
                       {.argv = base::ShellCommand(command, path), .timeout = absl::Seconds(60)}));
  const std::vector<std::string> lines = base::OutputLines(run.out);
  // What a probe that dies has not ruled out is left for the cases to show.
  for (const std::string& line : lines) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    if (fields.size() == 3 && fields[0] == "lacks") answers[fields[1]] = fields[2];
  }
  if (is_module && run.end == base::SubprocessResult::End::kExited && run.code != 0 &&
      std::ranges::count(lines, "probing") == 0) {
    for (const std::string& need : needs) answers[need] = kEsModules;
  }
  return answers;
}

}  // namespace

absl::StatusOr<Lacks> Lacks::Probe(std::string_view command, const Needs& needs) {
  Lacks lacks;
  ASSIGN_OR_RETURN(lacks.in_scripts_, Ask(command, needs.of_scripts, /*is_module=*/false));
  ASSIGN_OR_RETURN(lacks.in_modules_, Ask(command, needs.of_modules, /*is_module=*/true));
  return lacks;
}

std::set<std::string> Lacks::MissingFor(const Needs& needs) const {
  std::set<std::string> missing;
  const auto add = [&](const std::set<std::string>& needed, const Answers& answers) {
    for (const std::string& need : needed) {
      if (const auto found = answers.find(need); found != answers.end()) {
        missing.insert(found->second);
      }
    }
  };
  add(needs.of_scripts, in_scripts_);
  add(needs.of_modules, in_modules_);
  return missing;
}

}  // namespace tickwise::conformance
