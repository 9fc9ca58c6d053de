#include "service/server/port_credentials.h"

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "grpc/credentials.h"
#include "grpc/grpc_security.h"
#include "grpc/slice.h"
#include "grpcpp/impl/grpc_library.h"

namespace tickwise::service {
namespace {

std::string_view TextOf(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

std::string_view FirstValue(std::span<const grpc_metadata> headers, std::string_view name) {
  for (const grpc_metadata& header : headers) {
    if (TextOf(header.key) == name) return TextOf(header.value);
  }
  return "";
}

void ScreenCall(void* gate, grpc_auth_context* /*peer*/, const grpc_metadata* first, size_t count,
                grpc_process_auth_metadata_done_cb done, void* call) {
  const std::span headers(first, count);
  const absl::Status status = static_cast<CallGate*>(gate)->Screen(FirstValue(headers, ":path"));
  const std::string message(status.message());
  done(call, nullptr, 0, nullptr, 0, static_cast<grpc_status_code>(status.code()),
       status.ok() ? nullptr : message.c_str());
}

// Tells one port of each new certificate, once.
class CertificateSource : private grpc::internal::GrpcLibrary {
 public:
  explicit CertificateSource(const CallGate& gate) : gate_(gate) {}

  grpc_server_credentials* MakeCredentials() {
    const std::shared_ptr<const Secrets> secrets = gate_.secrets();
    if (!secrets->tls) return grpc_insecure_server_credentials_create();
    return grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            secrets->tls->client_authorities.empty()
                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
            Fetch, this));
  }

 private:
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* source, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<CertificateSource*>(source);
    const absl::MutexLock lock(self.mutex_);
    const std::shared_ptr<const Secrets> secrets = self.gate_.secrets();
    if (secrets == self.given_ || !secrets->tls)
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    self.given_ = secrets;
    const Secrets::Tls& tls = *secrets->tls;
    const grpc_ssl_pem_key_cert_pair own{tls.key.c_str(), tls.certificate_chain.c_str()};
    *config = grpc_ssl_server_certificate_config_create(
        tls.client_authorities.empty() ? nullptr : tls.client_authorities.c_str(), &own, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const CallGate& gate_;
  absl::Mutex mutex_;
  std::shared_ptr<const Secrets> given_ ABSL_GUARDED_BY(mutex_);
};

class PortCredentials final : public grpc::ServerCredentials {
 public:
  PortCredentials(CallGate& gate, std::unique_ptr<CertificateSource> source)
      : grpc::ServerCredentials(source->MakeCredentials()), source_(std::move(source)) {
    grpc_server_credentials_set_auth_metadata_processor(c_creds(), {ScreenCall, nullptr, &gate});
  }

 private:
  const std::unique_ptr<CertificateSource> source_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> MakePortCredentials(CallGate& gate) {
  return std::make_shared<PortCredentials>(gate, std::make_unique<CertificateSource>(gate));
}

}  // namespace tickwise::service
