#include "service/server/metrics_endpoint.h"

#include <httplib.h>
#include <sys/socket.h>

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::service {
namespace {

constexpr size_t kScrapeThreads = 2;
constexpr size_t kMaxWaitingScrapes = 64;

class HttpEndpoint final : public MetricsEndpoint {
 public:
  HttpEndpoint(std::function<bool(std::string_view)> permits, std::function<std::string()> scrape) {
    server_.new_task_queue = [] {
      return new httplib::ThreadPool(kScrapeThreads, kScrapeThreads, kMaxWaitingScrapes);
    };
    // A connection holds a thread.
    server_.set_keep_alive_max_count(1);
    // The library's own options would let a second server share the port.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    // Before routing, so that no body is ever read.
    server_.set_pre_routing_handler([permits = std::move(permits), scrape = std::move(scrape)](
                                        const httplib::Request& request, httplib::Response& reply) {
      if (request.path != "/metrics") {
        reply.status = httplib::NotFound_404;
      } else if (!permits(request.get_header_value("Authorization"))) {
        reply.status = httplib::Unauthorized_401;
        reply.set_header("WWW-Authenticate", "Bearer");
        reply.set_content("/metrics needs a bearer token of --metrics-token-file\n", "text/plain");
      } else {
        reply.set_content(scrape(), "text/plain; version=0.0.4; charset=utf-8");
      }
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  ~HttpEndpoint() override {
    server_.stop();
    if (listener_.joinable()) listener_.join();
  }

  bool Listen(const std::string& host, int port) {
    port_ = port == 0 ? server_.bind_to_any_port(host) : port;
    if (port_ < 0 || (port != 0 && !server_.bind_to_port(host, port))) return false;
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
    return true;
  }

  int port() const override { return port_; }

 private:
  httplib::Server server_;
  int port_ = 0;
  std::thread listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Serve(
    const ListenAddress& address, std::function<bool(std::string_view)> permits,
    std::function<std::string()> scrape) {
  const std::string failure = absl::StrCat("cannot serve metrics on ", address.text());
  if (address.host().empty()) return absl::InvalidArgumentError(failure + ": expected HOST:PORT");
  auto endpoint = std::make_unique<HttpEndpoint>(std::move(permits), std::move(scrape));
  if (!endpoint->Listen(address.host(), address.port())) {
    return absl::FailedPreconditionError(failure);
  }
  return endpoint;
}

}  // namespace tickwise::service
