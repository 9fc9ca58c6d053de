#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "clients/cpp/client.h"
#include "conformance/table/table_reader.h"
#include "conformance/testees/service_testee.h"
#include "gtest/gtest.h"
#include "service/server.h"

namespace tickwise::conformance {
namespace {

using enum ServiceTestee::Unanswered;

// Real Node prints "a" for both scripts.
constexpr const char* kUnsupported = "require('net').createServer(); console.log('a')";
constexpr const char* kUnknown = "console.log(Error().stack.includes('node:') ? 'a' : 'b')";

CaseStatus StatusOf(const std::string& script, const std::string& marks,
                    ServiceTestee::Unanswered unanswered) {
  const std::string table =
      absl::StrCat("version: 1\ntopic: t\ncases:\n  - name: c\n    rule: r\n    script: |\n      ",
                   script, "\n    expect:\n      - {", marks, "orders: [[a]]}\n");
  const Case entry = ParseTable(table, "t.yaml", {.profiles = {"node24"}}).value().front();
  const std::unique_ptr<Server> server = Server::Start().value();
  const Model model(Client(server->InProcessChannel()), "node24");
  const ServiceTestee testee("tickwise", model, model, unanswered);
  return testee.Test(entry, entry.expectations.at("node24")).status;
}

TEST(UnansweredTest, AnUnsupportedScriptFailsWhereAnAnswerIsDue) {
  EXPECT_EQ(StatusOf(kUnsupported, "", kFails), CaseStatus::kFail);
  EXPECT_EQ(StatusOf(kUnsupported, "inexact: true, ", kFails), CaseStatus::kSkip);
  EXPECT_EQ(StatusOf(kUnsupported, "", kSkips), CaseStatus::kSkip);
}

TEST(UnansweredTest, AnUnknownVerdictFailsWhereAnAnswerIsDue) {
  EXPECT_EQ(StatusOf(kUnknown, "partial: true, ", kFails), CaseStatus::kFail);
  // Otherwise Run decides, and a note says that Check went untested.
  EXPECT_EQ(StatusOf(kUnknown, "partial: true, ", kSkips), CaseStatus::kPass);
}

}  // namespace
}  // namespace tickwise::conformance
