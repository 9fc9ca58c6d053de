// The bearer tokens that a server accepts. The server parses them when it starts or reloads,
// and CallGate looks up each call's from any thread. No error message ever holds a token.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace tickwise::service {

class Tokens {
 public:
  // Each line is `NAME TOKEN`, or a bare token, which is an identity of its own. Tokens with the
  // same name share their loops. Blank lines and lines that begin with "#" are skipped.
  static absl::StatusOr<Tokens> Parse(std::string_view text, std::string_view file_name);

  // Gives each bare token the identity that it had in `earlier`, or one that no token has had. A
  // line's number alone would hand loops to whichever token moves to that line.
  void Succeed(const Tokens& earlier);

  bool Has(std::string_view identity) const;
  // The identity behind the value of an `authorization` header.
  std::optional<std::string> Identify(std::string_view authorization) const;

 private:
  struct Entry {
    std::string identity;
    std::string token;
    bool is_bare = false;
  };

  std::vector<Entry> entries_;
  int reloads_ = 0;
};

}  // namespace tickwise::service
