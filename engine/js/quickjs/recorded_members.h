// Reads a platform's `recorded_members.txt`, which says what members real runtimes have. The text
// stays outside QuickJS's heap, which is copied for every run. member_bindings.cc calls this, on
// the thread of the script; it has no state of its own.

#pragma once

#include <string_view>
#include <vector>

namespace tickwise::engine {

// The members of one owner, such as `util` or `Timeout#`.
class RecordedMembers {
 public:
  // `recording` has sorted lines `OWNER NAME FIRST LAST DESCRIPTION`, and must outlive this. FIRST
  // and LAST are major versions, and a LAST of `-` has no end.
  RecordedMembers(std::string_view recording, std::string_view owner);

  // Whether any version has it.
  bool Mentions(std::string_view name) const;
  // Empty if that version lacks it.
  std::string_view Describe(std::string_view name, int major) const;
  // In sorted order.
  std::vector<std::string_view> Names(int major) const;

 private:
  std::string_view lines_;
  size_t owner_size_;
};

}  // namespace tickwise::engine
