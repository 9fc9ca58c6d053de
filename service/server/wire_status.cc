#include "service/server/wire_status.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "base/text.h"
#include "google/rpc/status.pb.h"

namespace tickwise::service {
namespace {

// The message travels twice: with percent escapes, and in base 64 together with the payloads.
constexpr size_t kMaxEscapedMessageBytes = 1200;
constexpr size_t kMaxEscapedPayloadBytes = 200;

std::string CutToFit(std::string_view bytes, size_t max_escaped_bytes) {
  const std::string text = base::ToUtf8(bytes, max_escaped_bytes);
  size_t kept = 0;
  for (size_t escaped = 0; kept < text.size(); ++kept) {
    escaped += absl::ascii_isprint(text[kept]) && text[kept] != '%' ? 1 : 3;
    if (escaped > max_escaped_bytes) break;
  }
  return base::ToUtf8(text, kept);
}

}  // namespace

grpc::Status ToWireStatus(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  google::rpc::ErrorInfo info;
  info.set_domain("tickwise");
  info.set_reason(absl::StatusCodeToString(status.code()));
  status.ForEachPayload([&info](std::string_view key, const absl::Cord& value) {
    (*info.mutable_metadata())[key] = CutToFit(std::string(value), kMaxEscapedPayloadBytes);
  });
  google::rpc::Status details;
  details.set_code(status.raw_code());
  details.set_message(CutToFit(status.message(), kMaxEscapedMessageBytes));
  details.add_details()->PackFrom(info);
  return {static_cast<grpc::StatusCode>(status.code()), details.message(),
          details.SerializeAsString()};
}

}  // namespace tickwise::service
