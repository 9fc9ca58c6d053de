#include "engine/js/source/running_loops.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace tickwise::engine {
namespace {

using base::SyntaxNode;

constexpr size_t kMostLoops = 3;
// Each takes a pass over its file's tree.
constexpr int kMostFrames = 20;

bool IsLoop(const SyntaxNode& node) {
  return base::IsOneOf(node.type,
                       {"while_statement", "do_statement", "for_statement", "for_in_statement"});
}

bool HoldsAFunctionBody(const SyntaxNode& node) {
  return node.is_named &&
         (node.type.find("function") != node.type.npos || node.type == "method_definition");
}

// As `while (!done) {}` is: once begun, it cannot end.
bool IsStuck(const SyntaxNode& loop) {
  return loop.type != "for_in_statement" &&
         std::ranges::none_of(loop.subtree(), [](const SyntaxNode& node) {
           return node.type.ends_with("assignment_expression") ||
                  base::IsOneOf(node.type, {"arguments", "update_expression", "break", "return",
                                            "throw", "await", "yield"});
         });
}

// The loops of the function that a place lies in.
struct Loops {
  // From the inside out.
  std::vector<const SyntaxNode*> around;
  const SyntaxNode* next = nullptr;
};

Loops LoopsAt(const base::SyntaxTree& tree, const char* place) {
  Loops loops;
  const SyntaxNode* end = tree.nodes().data() + tree.nodes().size();
  for (const SyntaxNode* node = tree.nodes().data(); node < end && loops.next == nullptr;) {
    const bool is_around =
        node->text.data() <= place && place < node->text.data() + node->text.size();
    if (HoldsAFunctionBody(*node) && is_around) {
      loops.around.clear();
      end = node + node->size;
    }
    if (IsLoop(*node) && is_around) loops.around.insert(loops.around.begin(), node);
    if (IsLoop(*node) && place < node->text.data()) loops.next = node;
    node += HoldsAFunctionBody(*node) && !is_around ? node->size : 1;
  }
  return loops;
}

const char* PlaceIn(const SourceFile& file, int line, std::string_view frame) {
  int column = 0;
  std::from_chars(frame.data() + frame.rfind(':') + 1, frame.data() + frame.size(), column);
  column = file.ColumnInSource(line, column);
  std::string_view rest = file.text();
  while (--line > 0) rest.remove_prefix(rest.find('\n') + 1);
  // Columns count code points.
  const auto at =
      std::ranges::find_if(rest, [&](char c) { return (c & 0xC0) != 0x80 && --column <= 0; });
  return std::to_address(at);
}

}  // namespace

std::string DescribeRunningLoops(Sources& sources, std::string_view stack) {
  std::vector<std::string> phrases;
  std::string guess;
  int frames = 0;
  for (const std::string_view frame : absl::StrSplit(stack, '\n')) {
    const Site site = sources.SiteOfFrame(frame);
    SourceFile* file = sources.FindCompiled(site);
    if (file == nullptr || ++frames > kMostFrames || !file->Tree().is_exact()) continue;
    const SourceLocation location = sources.Locate(site);
    const auto phrase_of = [&](const SyntaxNode* loop) {
      const auto line = std::count(file->text().data(), loop->text.data(), '\n') + 1;
      return absl::StrCat("the loop at ", location.file, ":", line);
    };
    Loops loops = LoopsAt(file->Tree(), PlaceIn(*file, location.line, frame));
    // QuickJS stops after a jump, and for one to the top of a loop gives the code before that loop.
    if (frames == 1 && loops.next != nullptr) {
      guess = phrase_of(loops.next);
      if (IsStuck(*loops.next)) loops.around = {loops.next};
    }
    for (const SyntaxNode* loop : loops.around) {
      if (phrases.size() == kMostLoops) break;
      std::string phrase = phrase_of(loop);
      if (std::ranges::find(phrases, phrase) == phrases.end()) phrases.push_back(std::move(phrase));
    }
  }
  return phrases.empty() ? guess : absl::StrJoin(phrases, ", within ");
}

}  // namespace tickwise::engine
