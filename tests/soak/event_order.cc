#include "tests/soak/event_order.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace tickwise::tests {

absl::Status EventOrder::Take(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
  for (const v1::Event& event : events) {
    if (event.sequence() != ++events_) {
      return absl::DataLossError(absl::StrCat("event ", event.sequence(), " came for ", events_));
    }
    for (const std::string& line : event.lines()) {
      if (line == absl::StrCat(++lines_)) continue;
      return absl::DataLossError(absl::StrCat("line \"", line, "\" came for ", lines_));
    }
  }
  return absl::OkStatus();
}

absl::Status EventOrder::CheckComplete(uint64_t lines, uint64_t events) const {
  if (lines_ == lines && events_ == events) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("got ", lines_, " of ", lines, " lines in ", events_,
                                          " of ", events, " events"));
}

}  // namespace tickwise::tests
