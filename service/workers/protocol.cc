#include "service/workers/protocol.h"

#include <string>

#include "absl/strings/cord.h"

namespace tickwise::service {

workers::End ToEnd(const absl::Status& status) {
  workers::End end;
  end.set_code(status.raw_code());
  end.set_message(status.message());
  status.ForEachPayload([&end](std::string_view key, const absl::Cord& value) {
    (*end.mutable_payloads())[key] = std::string(value);
  });
  return end;
}

absl::Status ToStatus(const workers::End& end) {
  absl::Status status(static_cast<absl::StatusCode>(end.code()), end.message());
  for (const auto& [key, value] : end.payloads()) status.SetPayload(key, absl::Cord(value));
  return status;
}

}  // namespace tickwise::service
