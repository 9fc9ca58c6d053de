#include "runtimes/chromium/page_server.h"

#include <httplib.h>

#include <mutex>
#include <thread>
#include <utility>

namespace tickwise::runtimes {
namespace {

constexpr const char* kLoopback = "127.0.0.1";

class LoopbackPageServer final : public PageServer {
 public:
  LoopbackPageServer() {
    const auto answer = [this](const httplib::Request& request, httplib::Response& response) {
      const std::scoped_lock lock(mutex_);
      const auto file = files_.find(request.path);
      response.set_content(
          file == files_.end() ? "{}" : file->second,
          request.path == "/" ? "text/html; charset=utf-8" : "text/javascript; charset=utf-8");
    };
    server_.Get(".*", answer).Post(".*", answer).Put(".*", answer);
    server_.Patch(".*", answer).Delete(".*", answer);
    server_.set_default_headers(
        {{"Cache-Control", "no-store"},
         {"Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"}});
    server_.set_tcp_nodelay(true).set_keep_alive_timeout(1);
    port_ = server_.bind_to_any_port(kLoopback);
    if (!listens()) return;
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~LoopbackPageServer() override { server_.stop(); }

  bool listens() const { return port_ > 0; }

  void Publish(std::map<std::string, std::string> files) override {
    const std::scoped_lock lock(mutex_);
    files_ = std::move(files);
  }
  std::string url() const override {
    return std::string("http://") + kLoopback + ":" + std::to_string(port_) + "/";
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> files_;
  httplib::Server server_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<PageServer> PageServer::Start() {
  auto server = std::make_unique<LoopbackPageServer>();
  return server->listens() ? std::move(server) : nullptr;
}

}  // namespace tickwise::runtimes
