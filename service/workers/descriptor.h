// Owns a file descriptor, and closes it. Workers and their sockets hold theirs in this. Not
// thread-safe.
#pragma once

#include <unistd.h>

#include <utility>

namespace tickwise::service {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace tickwise::service
