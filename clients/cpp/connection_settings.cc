#include "clients/cpp/connection_settings.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tickwise {
namespace {

std::string VariableOrEmpty(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : std::string(absl::StripAsciiWhitespace(value));
}

}  // namespace

std::string AddressInEnvironment() { return VariableOrEmpty("TICKWISE_SERVER"); }

absl::StatusOr<ConnectionOptions> WithEnvironment(ConnectionOptions options) {
  if (options.address.empty()) options.address = AddressInEnvironment();
  if (options.address.empty()) return options;
  if (options.token.empty()) options.token = VariableOrEmpty("TICKWISE_TOKEN");
  if (UsesTls(options)) return options;
  const std::string tls = VariableOrEmpty("TICKWISE_TLS");
  if (!tls.empty() && !absl::SimpleAtob(tls, &options.tls)) {
    return absl::InvalidArgumentError(absl::StrCat("TICKWISE_TLS takes 1 or 0, not '", tls, "'"));
  }
  options.ca_file = VariableOrEmpty("TICKWISE_TLS_CA");
  options.certificate_file = VariableOrEmpty("TICKWISE_CLIENT_CERT");
  options.key_file = VariableOrEmpty("TICKWISE_CLIENT_KEY");
  return options;
}

bool UsesTls(const ConnectionOptions& options) {
  return options.tls || !options.ca_file.empty() || !options.certificate_file.empty() ||
         !options.key_file.empty();
}

bool IsLoopbackAddress(std::string_view address) {
  for (const char* prefix : {"dns:", "ipv4:", "ipv6:", "///"})
    absl::ConsumePrefix(&address, prefix);
  const std::string_view host = address.substr(0, address.find(':'));
  return address.starts_with("[::1]") || absl::EqualsIgnoreCase(host, "localhost") ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

std::string_view LikelyCause(std::string_view message, bool uses_tls) {
  const auto says = [message](std::string_view words) {
    return absl::StrContainsIgnoreCase(message, words);
  };
  if (says("SERVER: Received message larger")) {
    return "; the request is far over the server's --max-request-bytes";
  }
  if (!says("failed to connect")) return "";
  if (uses_tls) {
    const bool answered_plainly = says("wrong version number") || says("WRONG_VERSION_NUMBER");
    return answered_plainly ? "; the server does not seem to use TLS" : "";
  }
  constexpr std::array kHangUps = {"Socket closed", "reset by peer", "Broken pipe", "End of TCP",
                                   "SETTINGS frame"};
  if (std::ranges::none_of(kHangUps, says)) return "";
  return "; it hung up at once, as a server with TLS does on plain text (give --tls or --tls-ca, "
         "or set TICKWISE_TLS=1)";
}

}  // namespace tickwise
