#include "tests/fuzz/targets.h"

#include <filesystem>
#include <random>
#include <string>

#include "base/file.h"
#include "gtest/gtest.h"

namespace tickwise::tests {
namespace {

// The corpus holds the fuzzers' starting points, and each input that once showed a fault.
TEST(FuzzTest, TheCorpusAndSmallChangesToItShowNoFault) {
  std::mt19937 random(1);
  for (const FuzzTarget& target : kFuzzTargets) {
    int inputs = 0;
    const auto folder = std::filesystem::path("tests/fuzz/corpus") / target.name;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      const std::string input = base::ReadFile(file.path()).value();
      SCOPED_TRACE(file.path());
      ASSERT_FALSE(input.empty());
      target.run(input);
      for (int change = 0; change < 50; ++change) {
        std::string changed = input;
        changed[random() % input.size()] = static_cast<char>(random());
        target.run(changed);
      }
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << target.name;
  }
}

TEST(FuzzTest, RandomCallSequencesKeepALoopsInvariants) {
  std::mt19937 random(2);
  for (int sequence = 0; sequence < 500; ++sequence) {
    std::string input(400, '\0');
    for (char& byte : input) byte = static_cast<char>(random());
    FuzzCalls(input);
  }
}

}  // namespace
}  // namespace tickwise::tests
