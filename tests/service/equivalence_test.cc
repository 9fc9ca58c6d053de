// A hosted loop must give the same events as Run, whoever runs its callbacks, and so must the
// program that it exports.

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/service/random_program.h"
#include "tests/service/server_fixture.h"

namespace tickwise::service {
namespace {

constexpr int kPrograms = 100;
// Random programs need not end.
constexpr int kMostCallbacks = 60;

std::vector<std::string> Dump(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
  std::vector<std::string> dump;
  for (const v1::Event& event : events) {
    if (event.sequence() <= kMostCallbacks) dump.push_back(event.ShortDebugString());
  }
  return dump;
}

// Makes the operation schedule the client's callback of the same name.
v1::Operation ForClient(v1::Operation operation) {
  const auto* action = operation.GetDescriptor()->FindFieldByNumber(operation.action_case());
  if (action->message_type() != nullptr) {
    google::protobuf::Message* call = operation.GetReflection()->MutableMessage(&operation, action);
    const auto field = [&](const char* name) {
      return action->message_type()->FindFieldByName(name);
    };
    call->GetReflection()->SetString(call, field("client_callback"),
                                     call->GetReflection()->GetString(*call, field("callback")));
  }
  operation.clear_first_run();
  operation.clear_last_run();
  return operation;
}

bool SuitsAPage(const v1::Operation& operation) {
  const v1::IoKind kind = operation.start_io().kind();
  return operation.has_log() || operation.has_set_timeout() || operation.has_set_interval() ||
         operation.has_queue_microtask() || operation.has_cancel() || operation.has_busy_ms() ||
         operation.has_throw_() ||
         (operation.has_start_io() && kind != v1::IO_KIND_READ_FILE && kind != v1::IO_KIND_PENDING);
}

// What an exported program must repeat. It has unique labels, and two callbacks of its own.
std::vector<std::string> Outline(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
  std::vector<std::string> outline;
  for (const v1::Event& event : events) {
    const std::string label = event.label().substr(0, event.label().find(" ("));
    if (label == "cancel" || label == "held open") continue;
    outline.push_back(absl::StrCat(label, " in ", event.phase(), " of ", event.iteration()));
    outline.insert(outline.end(), event.lines().begin(), event.lines().end());
  }
  return outline;
}

class EquivalenceTest : public ServerTest, public testing::WithParamInterface<std::string> {
 protected:
  v1::Program AnyProgram() {
    v1::Program program = RandomProgram(pick_, /*with_refresh=*/GetParam() != "node8");
    if (GetParam() != "browser") return program;
    const auto keep_suitable = [](auto& operations) {
      operations.erase(std::stable_partition(operations.begin(), operations.end(), SuitsAPage),
                       operations.end());
    };
    keep_suitable(*program.mutable_main());
    for (v1::Callback& callback : *program.mutable_callbacks()) {
      keep_suitable(*callback.mutable_operations());
    }
    return program;
  }

  // Gives the loop's events. The calls that the loop refuses change nothing.
  v1::AdvanceResponse LiveAtRandom(const v1::Program& program) {
    v1::CreateLoopRequest request;
    request.set_profile(GetParam());
    if (pick_(2) == 0) request.set_seed(pick_(1000));
    *request.mutable_main() = program.main();
    *request.mutable_callbacks() = program.callbacks();
    std::string text;
    CHECK(google::protobuf::TextFormat::PrintToString(request, &text));
    Create(text);
    v1::AdvanceResponse all;
    for (uint32_t left = 1 + pick_(5); left > 0; --left) {
      const uint32_t kind = pick_(4);
      const std::string goal = kind == 0   ? absl::StrCat("callbacks: ", 1 + pick_(4))
                               : kind == 1 ? absl::StrCat("duration_ms: ", pick_(6))
                                           : (kind == 2 && left == 1 ? "finish: true" : "");
      const auto advanced = client().Advance(OnLoop("goal { max_callbacks: 20 " + goal + "}"));
      if (advanced.ok()) all.MergeFrom(*advanced);
      v1::ScheduleRequest call = OnLoop();
      *call.add_operations() = RandomOperation(pick_, /*with_refresh=*/true);
      if (pick_(3) != 0) client().Schedule(call).IgnoreError();
      const Text cancel = OnLoop(absl::StrCat("handle: 'h", pick_(3), "'"));
      if (pick_(2) == 0) client().Cancel(cancel).IgnoreError();
    }
    return all;
  }

  std::vector<std::string> ThroughRun(const v1::Program& program) {
    v1::RunRequest request;
    *request.mutable_program() = program;
    request.set_profile(GetParam());
    request.set_include_queues(true);
    request.set_max_callbacks(kMostCallbacks + 1);
    v1::RunResponse run = client().Run(request).value();
    // A hosted loop's client knows these already, so only Run reports them.
    for (v1::Event& event : *run.mutable_events()) {
      event.clear_thrown();
      for (v1::QueuedCallback& queued : *event.mutable_queued()) queued.clear_delay_ms();
    }
    return Dump(run.events());
  }

  std::string CreateFor(const v1::Program& program, bool for_client) {
    v1::CreateLoopRequest request;
    request.set_profile(GetParam());
    request.set_include_queues(true);
    *request.mutable_callbacks() = program.callbacks();
    v1::ScheduleRequest main;
    main.set_loop_id(client().CreateLoop(request).value().id());
    for (const v1::Operation& operation : program.main()) {
      *main.add_operations() = for_client ? ForClient(operation) : operation;
    }
    EXPECT_THAT(client().Schedule(main), Succeeds());
    return main.loop_id();
  }

  std::vector<std::string> ThroughAdvance(const v1::Program& program) {
    v1::AdvanceRequest request;
    request.set_loop_id(CreateFor(program, false));
    *request.mutable_goal() = Goal();
    return Dump(client().Advance(request).value().events());
  }

  std::vector<std::string> ThroughAttach(const v1::Program& program) {
    std::map<std::string, uint32_t> runs;
    const auto run = [&](const v1::Invocation& invocation, v1::CallbackResult& result) {
      const uint32_t number = ++runs[invocation.client_callback()];
      for (const v1::Callback& callback : program.callbacks()) {
        if (callback.label() != invocation.client_callback()) continue;
        for (const v1::Operation& operation : callback.operations()) {
          if (number < operation.first_run()) continue;
          if (operation.has_last_run() && number > operation.last_run()) continue;
          *result.add_operations() = ForClient(operation);
        }
      }
    };
    return Dump(client().Attach(CreateFor(program, true), Goal(), run).value().events());
  }

 private:
  static v1::Goal Goal() {
    v1::Goal goal;
    goal.set_finish(true);
    goal.set_max_callbacks(kMostCallbacks + 1);
    return goal;
  }

  std::mt19937 random_{1};
  const Pick pick_ = [this](uint32_t count) { return random_() % count; };
};

TEST_P(EquivalenceTest, RandomProgramsGiveTheSameEvents) {
  for (int i = 0; i < kPrograms; ++i) {
    const v1::Program program = AnyProgram();
    const std::vector<std::string> expected = ThroughRun(program);
    ASSERT_EQ(ThroughAdvance(program), expected) << program.DebugString();
    ASSERT_EQ(ThroughAttach(program), expected) << program.DebugString();
  }
}

TEST_P(EquivalenceTest, AnExportedLoopRunsAsItDid) {
  for (int i = 0; i < kPrograms; ++i) {
    const v1::Program program = AnyProgram();
    const v1::AdvanceResponse lived = LiveAtRandom(program);
    const absl::StatusOr<v1::ExportLoopResponse> exported = client().ExportLoop(loop_id());
    ASSERT_THAT(exported, Succeeds()) << i << lived.ShortDebugString();

    v1::RunRequest request;
    *request.mutable_program() = exported->program();
    request.set_profile(exported->profile());
    request.set_witness(exported->witness());
    request.set_include_events(true);
    const v1::RunResponse run = client().Run(request).value();
    const std::vector<std::string> expected = Outline(lived.events());
    std::vector<std::string> repeated = Outline(run.events());
    if (lived.stop().loop().has_result()) {
      EXPECT_EQ(run.result().exit_code(), lived.stop().loop().result().exit_code());
    } else {
      // Stopping can run listeners and pending callbacks, which do nothing.
      repeated.resize(expected.size());
    }
    ASSERT_EQ(repeated, expected) << i << request.ShortDebugString();
  }
}

INSTANTIATE_TEST_SUITE_P(Profiles, EquivalenceTest,
                         testing::Values("node8", "node10", "node18", "node24", "browser"));

}  // namespace
}  // namespace tickwise::service
