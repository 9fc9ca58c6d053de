// Validates a request's profile and its program or script, and makes the engine's Subject of them.
// The handlers of Run, Explore and Check call these, from any thread.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/loop/subject.h"
#include "engine/node/profile.h"
#include "service/convert/errors.h"
#include "service/limits.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::service {

// The empty name is the default profile. Never null. The browser's has only its name.
absl::StatusOr<const engine::NodeProfile*> ReadProfile(std::string_view name);
v1::ListProfilesResponse ListProfiles();

absl::StatusOr<std::unique_ptr<engine::Subject>> ReadSubject(const v1::Program& program,
                                                             std::string_view profile_name);
absl::StatusOr<std::unique_ptr<engine::Subject>> ReadSubject(const v1::Script& script,
                                                             std::string_view profile_name,
                                                             const Limits& limits);

// For the requests of Run, Explore and Check.
template <typename Request>
absl::StatusOr<std::unique_ptr<engine::Subject>> ReadSubject(const Request& request,
                                                             const Limits& limits) {
  if (request.has_program()) return ReadSubject(request.program(), request.profile());
  if (request.has_script()) return ReadSubject(request.script(), request.profile(), limits);
  return InvalidField("subject", "give a program or a script");
}

}  // namespace tickwise::service
