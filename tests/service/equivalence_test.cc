// A hosted loop must give the same events as Run, whoever runs its callbacks.

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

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

class EquivalenceTest : public ServerTest, public testing::WithParamInterface<std::string> {
 protected:
  std::vector<std::string> ThroughRun(const v1::Program& program) {
    v1::RunRequest request;
    *request.mutable_program() = program;
    request.set_profile(GetParam());
    request.set_include_queues(true);
    request.set_max_callbacks(kMostCallbacks + 1);
    return Dump(client().Run(request).value().events());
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
};

TEST_P(EquivalenceTest, RandomProgramsGiveTheSameEvents) {
  std::mt19937 random(1);
  const Pick pick = [&random](uint32_t count) { return random() % count; };
  for (int i = 0; i < kPrograms; ++i) {
    const v1::Program program = RandomProgram(pick, /*with_refresh=*/GetParam() != "node8");
    const std::vector<std::string> expected = ThroughRun(program);
    ASSERT_EQ(ThroughAdvance(program), expected) << program.DebugString();
    ASSERT_EQ(ThroughAttach(program), expected) << program.DebugString();
  }
}

INSTANTIATE_TEST_SUITE_P(Profiles, EquivalenceTest,
                         testing::Values("node8", "node10", "node18", "node24"));

}  // namespace
}  // namespace tickwise::service
