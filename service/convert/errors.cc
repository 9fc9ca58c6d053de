#include "service/convert/errors.h"

#include <algorithm>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/text.h"

namespace tickwise::service {
namespace {

constexpr size_t kMaxQuotedBytes = 80;

std::string NameLimit(std::string_view flag, uint64_t limit) {
  return absl::StrCat("the server's --", flag, " is ", limit);
}

}  // namespace

absl::Status InvalidField(std::string_view field, std::string_view problem) {
  absl::Status status = absl::InvalidArgumentError(absl::StrCat(field, ": ", problem));
  status.SetPayload(kFieldPayload, absl::Cord(field));
  return status;
}

absl::Status OverLimit(std::string_view flag, uint64_t limit, std::string_view problem) {
  absl::Status status =
      absl::ResourceExhaustedError(absl::StrCat(problem, " (", NameLimit(flag, limit), ")"));
  status.SetPayload(kLimitPayload, absl::Cord(flag));
  return status;
}

absl::Status ReadBudget(std::string_view field, uint64_t asked, uint64_t usual,
                        std::string_view flag, uint64_t limit, uint64_t& budget) {
  budget = asked == 0 ? std::min(usual, limit) : asked;
  if (budget <= limit) return absl::OkStatus();
  absl::Status status = InvalidField(field, absl::StrCat("too high: ", NameLimit(flag, limit)));
  status.SetPayload(kLimitPayload, absl::Cord(flag));
  return status;
}

std::string Quote(std::string_view text) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape(base::ToUtf8(text, kMaxQuotedBytes)), "\"");
}

}  // namespace tickwise::service
