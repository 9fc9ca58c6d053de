// Makes a Subject of a page's script, so that it can be run, explored and checked. The service
// calls this in a worker process, for a script on the browser profile.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/js/source/script.h"
#include "engine/loop/subject.h"

namespace tickwise::engine {

// Something that a user does to a page.
struct UserEvent {
  // A selector.
  std::string target;
  std::string type;
  // The earliest that it happens, from the start of the run.
  Millis time{0};
};

// MakeScriptSubject for the browser profile: the entry is the one script of an empty page.
absl::StatusOr<std::unique_ptr<Subject>> MakePageSubject(Script script,
                                                         std::vector<UserEvent> user_events);

}  // namespace tickwise::engine
