#include "service/server/secrets.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"

namespace tickwise::service {
namespace {

template <typename T, auto kFree>
using OpenSslOwner = std::unique_ptr<T, decltype([](T* object) { kFree(object); })>;
using Certificate = OpenSslOwner<X509, X509_free>;
using PemReader = OpenSslOwner<BIO, BIO_free>;

// To the server's caller, a file that cannot be read is a bad option like any other.
absl::StatusOr<std::string> ReadOptionFile(const std::string& path) {
  absl::StatusOr<std::string> text = base::ReadFile(path);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  return text;
}

absl::StatusOr<Tokens> ReadTokens(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadOptionFile(path));
  return Tokens::Parse(text, path);
}

// No error, since a reload may bring the name.
void WarnOfUnusedQuotas(const Quotas& quotas, const Tokens& tokens) {
  for (const Quota* quota : {&quotas.loops, &quotas.loop_memory_bytes, &quotas.runs,
                             &quotas.searches, &quotas.streams}) {
    for (const auto& [identity, value] : quota->by_identity) {
      LOG_IF(WARNING, !tokens.Has(identity))
          << "A quota names '" << identity << "', but no token has that name";
    }
  }
}

absl::Status BadPem(const std::string& path, std::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat(path, " ", problem));
}

// Of the last error, which is then forgotten.
std::string OpenSslReason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason == nullptr ? "" : absl::StrCat(" (", reason, ")");
}

PemReader ReaderOf(const std::string& pem) {
  return PemReader(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
}

// Otherwise OpenSSL would ask on the terminal.
int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

// Gives the first.
absl::StatusOr<Certificate> CheckCertificates(const std::string& pem, const std::string& path) {
  const PemReader reader = ReaderOf(pem);
  std::vector<Certificate> all;
  while (X509* next = PEM_read_bio_X509_AUX(reader.get(), nullptr, NoPassphrase, nullptr)) {
    all.emplace_back(next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return BadPem(path, "has a damaged or unfinished certificate" + OpenSslReason());
  }
  if (all.empty()) return BadPem(path, "holds no certificate in PEM form");
  return std::move(all.front());
}

// gRPC would find these faults only at the next handshake, and name no file.
absl::Status CheckTls(const Secrets::Tls& tls, const ServerOptions& options) {
  const absl::Cleanup forget_errors = ERR_clear_error;
  ASSIGN_OR_RETURN(const Certificate own,
                   CheckCertificates(tls.certificate_chain, options.tls_certificate_file));
  const OpenSslOwner<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(ReaderOf(tls.key).get(), nullptr, NoPassphrase, nullptr));
  if (key == nullptr) {
    return BadPem(options.tls_key_file, "holds no private key in PEM form without a passphrase");
  }
  if (X509_check_private_key(own.get(), key.get()) != 1) {
    return BadPem(options.tls_key_file, "is not the key of " + options.tls_certificate_file);
  }
  const OpenSslOwner<SSL_CTX, SSL_CTX_free> trial(SSL_CTX_new(TLS_server_method()));
  if (trial == nullptr || SSL_CTX_use_certificate(trial.get(), own.get()) != 1) {
    return BadPem(options.tls_certificate_file, "cannot be used for TLS" + OpenSslReason());
  }
  if (options.tls_client_ca_file.empty()) return absl::OkStatus();
  return CheckCertificates(tls.client_authorities, options.tls_client_ca_file).status();
}

absl::StatusOr<Secrets::Tls> ReadTls(const ServerOptions& options) {
  if (options.tls_certificate_file.empty() || options.tls_key_file.empty()) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  Secrets::Tls tls;
  ASSIGN_OR_RETURN(tls.certificate_chain, ReadOptionFile(options.tls_certificate_file));
  ASSIGN_OR_RETURN(tls.key, ReadOptionFile(options.tls_key_file));
  if (!options.tls_client_ca_file.empty()) {
    ASSIGN_OR_RETURN(tls.client_authorities, ReadOptionFile(options.tls_client_ca_file));
  }
  RETURN_IF_ERROR(CheckTls(tls, options));
  return tls;
}

}  // namespace

absl::StatusOr<Secrets> Secrets::Read(const ServerOptions& options, const Secrets* earlier) {
  Secrets secrets;
  if (!options.token_file.empty()) {
    ASSIGN_OR_RETURN(secrets.tokens, ReadTokens(options.token_file));
    if (earlier != nullptr && earlier->tokens) secrets.tokens->Succeed(*earlier->tokens);
    WarnOfUnusedQuotas(options.quotas, *secrets.tokens);
  }
  if (!options.metrics_token_file.empty()) {
    ASSIGN_OR_RETURN(secrets.metrics_tokens, ReadTokens(options.metrics_token_file));
  }
  if (!options.tls_certificate_file.empty() || !options.tls_key_file.empty() ||
      !options.tls_client_ca_file.empty()) {
    ASSIGN_OR_RETURN(secrets.tls, ReadTls(options));
  }
  return secrets;
}

}  // namespace tickwise::service
