// Writes a run as Chrome trace-event JSON while it goes: a track for each phase, a slice for each
// callback, and a flow from the callback that scheduled it. `tickwise run` calls it on the main
// thread. See docs/timeline.md.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/json.h"
#include "base/output_file.h"
#include "tickwise/v1/event.pb.h"
#include "tickwise/v1/order_service.pb.h"

namespace tickwise::cli {

class ChromeTrace {
 public:
  // The file is left alone until Finish, and for good if no event came.
  ChromeTrace(std::string path, std::string profile);

  // Takes a run's parts in order.
  void Add(const v1::RunResponse& part);
  // Fails if any write did.
  absl::Status Finish();

 private:
  struct Slice {
    int64_t start_us;
    v1::Phase track;
  };

  void Begin();
  void AddEvent(const v1::Event& event);
  void NameTrack(v1::Phase phase);
  void Write(std::string_view type, std::string_view name, Slice where,
             const base::JsonObject& rest);

  const std::string path_;
  const std::string profile_;
  std::optional<base::OutputFile> file_;
  std::string_view separator_;
  std::set<v1::Phase> tracks_;
  // By sequence number, less one.
  std::vector<Slice> slices_;
};

}  // namespace tickwise::cli
