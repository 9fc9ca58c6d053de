#include "base/syntax/syntax_tree.h"

#include <string>

#include "gtest/gtest.h"

namespace tickwise::base {
namespace {

std::string Repeated(const std::string& text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(SyntaxTreeTest, LeadsFromANodeToItsNeighbours) {
  const SyntaxTree tree("f(/* first */ (a), b.c)");
  const SyntaxNode& call = tree.nodes()[0].Child(0).Child(0);
  const SyntaxNode& first = call["arguments"].Child(0);

  EXPECT_TRUE(tree.is_exact());
  EXPECT_EQ(call.type, "call_expression");
  EXPECT_EQ(first.WithoutParentheses().text, "a");
  EXPECT_EQ(first.Next()["property"].text, "c");
  EXPECT_EQ(&first.parent().parent(), &call);
  EXPECT_FALSE(first.Next().Next()["left"].parent().Child(0).Next());
}

TEST(SyntaxTreeTest, AStatementEndsWithItsLastToken) {
  const SyntaxTree tree("if (a) {} // why\nb /* why */\n");
  EXPECT_EQ(tree.nodes()[0].Child(0).text, "if (a) {}");
  EXPECT_EQ(tree.nodes()[0].Child(1).text, "b");
}

TEST(SyntaxTreeTest, SaysWhenItIsAGuess) {
  EXPECT_TRUE(SyntaxTree("").is_exact());
  EXPECT_FALSE(SyntaxTree("f(").is_exact());
  EXPECT_FALSE(SyntaxTree("'\xFF").is_exact());
}

TEST(SyntaxTreeTest, DepthNeedsNoStack) {
  const std::string source = Repeated("[", 50'000) + Repeated("]", 50'000);
  EXPECT_TRUE(SyntaxTree(source).is_exact());
}

TEST(SyntaxTreeTest, GivesUpWhereParsingWouldTakeQuadraticTime) {
  const std::string source = "a\n" + Repeated("// One of many comments.\n", 100'000) + ".b";
  EXPECT_FALSE(SyntaxTree(source).is_exact());
}

}  // namespace
}  // namespace tickwise::base
