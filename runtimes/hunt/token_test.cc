#include "runtimes/hunt/token.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace tickwise::hunt {
namespace {

using ::testing::HasSubstr;

// Users keep these, so it must never change.
constexpr std::string_view kVersion1 = "th1.0a1b2c3d4e-20.zyxwvtsrqp-7.dp";

std::string ProblemWith(std::string_view token) {
  return std::string(ParseToken(token).status().message());
}

TEST(TokenTest, Version1StaysTheSame) {
  const Delays delays = {{"0a1b2c3d4e", 20}, {"zyxwvtsrqp", 7}};
  EXPECT_EQ(FormatToken(delays), kVersion1);
  EXPECT_EQ(ParseToken(kVersion1).value_or(Delays()), delays);
}

TEST(TokenTest, NoDelaysAreATokenToo) {
  EXPECT_EQ(FormatToken({}), "th1.nb");
  EXPECT_EQ(ParseToken("th1.nb"), absl::StatusOr<Delays>(Delays()));
}

TEST(TokenTest, WhatIsCopiedAlongWithItDoesNoHarm) {
  const std::string token(kVersion1);
  for (const std::string& copied : {" " + token + "\r\n", "`" + token + "`.", "'" + token + "'"}) {
    EXPECT_EQ(ParseToken(copied), ParseToken(token));
  }
}

TEST(TokenTest, EveryCutAndEveryWrongCharacterShows) {
  for (size_t i = 0; i < kVersion1.size(); ++i) {
    EXPECT_FALSE(ParseToken(kVersion1.substr(0, i)).ok()) << i;
    std::string mistyped(kVersion1);
    mistyped[i] = mistyped[i] == '5' ? '6' : '5';
    EXPECT_FALSE(ParseToken(mistyped).ok()) << mistyped;
  }
}

TEST(TokenTest, SaysWhatElseItWasGiven) {
  EXPECT_THAT(ProblemWith("tw1.node24.cb991d61.rr1rpr"), HasSubstr("is a witness"));
  EXPECT_THAT(ProblemWith("th2.abc"), HasSubstr("newer version"));
  EXPECT_THAT(ProblemWith("npm"), HasSubstr("is not a token"));
  EXPECT_THAT(ProblemWith(FormatToken({{"0a1b2c3d4e", 0}})), HasSubstr("mistyped"));
}

}  // namespace
}  // namespace tickwise::hunt
