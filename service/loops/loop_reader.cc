#include "service/loops/loop_reader.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/convert/errors.h"
#include "service/convert/program_reader.h"
#include "service/convert/subject_reader.h"

namespace tickwise::service {

absl::StatusOr<NewLoop> ReadNewLoop(const v1::CreateLoopRequest& request) {
  if (!v1::Clock_IsValid(request.clock())) return InvalidField("clock", "is not a Clock");
  NewLoop loop{.main_callback = request.main_callback(),
               .on_wall_clock = request.clock() == v1::CLOCK_WALL,
               .include_queues = request.include_queues()};
  if (!loop.main_callback.empty()) RETURN_IF_ERROR(CheckName("main_callback", loop.main_callback));
  if (loop.on_wall_clock && (request.has_seed() || request.has_witness())) {
    return InvalidField(request.has_seed() ? "seed" : "witness", "is only for virtual time");
  }
  if (request.has_seed()) loop.seed = request.seed();

  std::string_view profile = request.profile();
  if (request.has_witness()) {
    absl::StatusOr<engine::Witness> witness = engine::ParseWitness(request.witness());
    if (!witness.ok()) return InvalidField("witness", witness.status().message());
    loop.witness = *std::move(witness);
    if (!profile.empty() && profile != loop.witness->profile) {
      return InvalidField(
          "witness", absl::StrCat("is for the profile ", Quote(loop.witness->profile), ", not ",
                                  Quote(profile)));
    }
    profile = loop.witness->profile;
  }
  ASSIGN_OR_RETURN(loop.profile, ReadProfile(profile));
  ASSIGN_OR_RETURN(
      loop.first,
      ReadBatch({.field = "main", .operations = request.main(), .callbacks = request.callbacks()},
                *loop.profile));
  return loop;
}

}  // namespace tickwise::service
