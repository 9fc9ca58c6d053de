// Lets the tests of engine/js run or search a script that is given as a string, on the test's
// thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/explore/explore.h"
#include "engine/js/node/script_subject.h"
#include "engine/loop/run.h"

namespace tickwise::engine {

inline Script OneFile(std::string source, const std::string& name = "app.js") {
  return {.files = {{name, std::move(source)}}, .entry = name};
}

inline std::unique_ptr<Subject> SubjectOf(Script script,
                                          std::string_view profile = kDefaultProfile) {
  return MakeScriptSubject(std::move(script), *FindNodeProfile(profile)).value();
}

struct Transcript final : Observer, RunResult {
  void OnOutput(Stream stream, std::string_view text) override {
    (stream == Stream::kStdout ? output : errors) += text;
  }
  bool WantsEvents() const override { return true; }
  void OnEvent(const Event& event, std::string_view label) override {
    const Site site = event.callback.site;
    events.push_back(absl::StrCat(label, " <", event.callback.parent, "> ",
                                  site == kNoSite ? "" : subject->Locate(site).phrase));
  }

  Subject* subject = nullptr;
  std::string output;
  std::string errors;
  std::vector<std::string> events;
};

inline Transcript Transcribe(Script script, std::string_view profile = kDefaultProfile,
                             const RunOptions& options = {}) {
  const std::unique_ptr<Subject> subject = SubjectOf(std::move(script), profile);
  Transcript transcript;
  transcript.subject = subject.get();
  const RunResult result = RunOnce(*subject, options, transcript).value();
  static_cast<RunResult&>(transcript) = result;
  return transcript;
}

inline Exploration Search(std::string source, std::string_view profile = kDefaultProfile) {
  return Explore(*SubjectOf(OneFile(std::move(source)), profile), {.max_paths = 200},
                 [](const Order&) {})
      .value();
}

}  // namespace tickwise::engine
