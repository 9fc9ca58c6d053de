#include <algorithm>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/log/check.h"
#include "base/file.h"
#include "clients/cpp/files/message_file.h"
#include "conformance/table/table_reader.h"
#include "conformance/table/table_writer.h"
#include "engine/world/witness.h"
#include "google/protobuf/util/message_differencer.h"
#include "service/convert/subject_reader.h"
#include "service/orders/order_runner.h"
#include "tests/fuzz/targets.h"

namespace tickwise::tests {
namespace {

constexpr double kBriefMs = 20;

service::OrderCall BriefCall() {
  return {
      .limits = {.max_callbacks = 50, .max_output_bytes = 1 << 16, .max_pending_callbacks = 200}};
}

// Whatever the request, the answer is a refusal or one result, in well-formed messages.
template <typename Response, typename Call>
void CheckAnswer(Call call) {
  int results = 0;
  const absl::Status status = call([&results](const Response& response) {
    CHECK(Response().ParseFromString(response.SerializeAsString()));
    results += response.has_result() ? 1 : 0;
    return true;
  });
  CHECK(status.ok() || absl::IsInvalidArgument(status)) << status;
  CHECK_EQ(results, status.ok() ? 1 : 0);
}

void RunBriefly(v1::RunRequest request) {
  request.set_include_queues(true);
  request.set_time_limit_ms(kBriefMs);
  CheckAnswer<v1::RunResponse>([&](const auto& sink) {
    return service::LocalOrderRunner().Run(request, BriefCall(), sink);
  });
}

void RunAndExplore(const v1::Program& program, std::string_view profile) {
  v1::RunRequest run;
  run.set_profile(profile);
  *run.mutable_program() = program;
  RunBriefly(run);

  v1::ExploreRequest search;
  search.set_profile(profile);
  *search.mutable_program() = program;
  search.mutable_limits()->set_max_paths(4);
  search.mutable_limits()->set_time_limit_ms(kBriefMs);
  CheckAnswer<v1::ExploreResponse>([&](const auto& sink) {
    return service::LocalOrderRunner().Explore(search, BriefCall(), sink);
  });
}

v1::Program RacyProgram() {
  v1::Program program;
  CHECK_OK(files::ParseMessage(R"(
    main { set_timeout { delay_ms: 2 log: "timeout" } }
    main { set_interval { handle: "i" callback: "beat" } }
    main { start_io { kind: IO_KIND_READ_FILE log: "file" } }
    main { start_io { kind: IO_KIND_SOCKET log: "socket" } }
    main { set_immediate { log: "immediate" } }
    callbacks { label: "beat" operations { cancel: "i" first_run: 2 } })",
                               files::MessageFormat::kTextProto, "racy", &program));
  return program;
}

bool SameSubject(const conformance::Case& a, const conformance::Case& b) {
  google::protobuf::util::DefaultFieldComparator comparator;
  comparator.set_treat_nan_as_equal(true);
  google::protobuf::util::MessageDifferencer differencer;
  differencer.set_field_comparator(&comparator);
  const auto same = [&](const auto& x, const auto& y) { return differencer.Compare(x, y); };
  return a.subject.index() == b.subject.index() && std::visit(same, a.subject, b.subject);
}

bool SameExpectations(const conformance::Case& a, const conformance::Case& b) {
  return std::ranges::equal(a.expectations, b.expectations, [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.partial == y.second.partial &&
           std::ranges::is_permutation(x.second.orders, y.second.orders);
  });
}

}  // namespace

void FuzzProgram(std::string_view input) {
  const std::string_view profile = kFuzzedProfiles.at(input.size() % kFuzzedProfiles.size());
  v1::Program program;
  if (program.ParseFromString(input)) RunAndExplore(program, profile);
  for (const files::MessageFormat format :
       {files::MessageFormat::kYaml, files::MessageFormat::kJson,
        files::MessageFormat::kTextProto}) {
    program.Clear();
    const absl::Status status = files::ParseMessage(input, format, "input", &program);
    CHECK(status.ok() || status.message().starts_with("input")) << status;
    if (status.ok()) RunAndExplore(program, profile);
  }
}

void FuzzWitness(std::string_view input) {
  absl::StatusOr<engine::Witness> witness = engine::ParseWitness(input);
  // A few bytes can stand for millions of steps, which are too slow to go over again.
  constexpr size_t kMaxSteps = 1000;
  if (!witness.ok()) return;
  size_t steps =
      witness->script_clock.size() + witness->busy_wait_readings.size() + witness->choices.size();
  for (const engine::Witness::Reading& reading : witness->readings)
    steps += 1 + reading.ready.size();
  if (steps > kMaxSteps) return;
  CHECK(engine::ParseWitness(engine::FormatWitness(*witness)).value() == *witness);

  // Readdressed, so that its readings reach a loop.
  static const v1::Program* const racy = new v1::Program(RacyProgram());
  v1::RunRequest request;
  *request.mutable_program() = *racy;
  request.set_profile(kFuzzedProfiles.at(witness->fingerprint % kFuzzedProfiles.size()));
  const std::unique_ptr<engine::Subject> subject =
      service::ReadSubject(request, service::Limits()).value();
  witness->profile = subject->profile_name();
  witness->fingerprint = subject->Fingerprint();
  request.set_witness(engine::FormatWitness(*witness));
  RunBriefly(request);
}

void FuzzTable(std::string_view input) {
  const conformance::TableOptions options{
      .profiles = {"node8", "node10", "node12", "node18", "node24", "browser"}};
  const absl::StatusOr<std::string> text = base::CleanText(input, "input");
  if (!text.ok()) return;
  const auto cases = conformance::ParseTable(*text, "input", options);
  CHECK(cases.ok() || cases.status().message().starts_with("input")) << cases.status();
  if (!cases.ok() || cases->empty()) return;

  // What `conform --record` writes must read back the same.
  const std::string written = conformance::FormatTable(*cases, options.profiles);
  const auto again = conformance::ParseTable(written, "written", options);
  CHECK_OK(again) << written;
  CHECK_EQ(again->size(), cases->size());
  for (size_t i = 0; i < cases->size(); ++i) {
    const conformance::Case& before = (*cases)[i];
    const conformance::Case& after = (*again)[i];
    CHECK(before.name() == after.name() && before.rule == after.rule) << written;
    CHECK(before.times_ms == after.times_ms) << written;
    CHECK(SameExpectations(before, after)) << written;
    CHECK(SameSubject(before, after)) << written;
  }
}

}  // namespace tickwise::tests
