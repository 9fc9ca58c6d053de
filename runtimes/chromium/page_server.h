// Serves one page at a time on a free loopback port, and confines the page to that origin. The
// Chromium class publishes each page, and the server answers on threads of its own.
#pragma once

#include <map>
#include <memory>
#include <string>

namespace tickwise::runtimes {

class PageServer {
 public:
  // Null if there is no port.
  static std::unique_ptr<PageServer> Start();
  virtual ~PageServer() = default;

  // By path from "/", which is the HTML. Any other path gets `{}`, as in the engine.
  virtual void Publish(std::map<std::string, std::string> files) = 0;
  virtual std::string url() const = 0;
};

}  // namespace tickwise::runtimes
