// Reads and writes whole files, with errors that name the file as the user typed it. Commands, file
// readers and the server's start-up call these, on any thread.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tickwise::base {

inline constexpr std::string_view kStandardInput = "-";
inline constexpr size_t kMaxFileBytes = size_t{64} << 20;

// What messages call the file at `path`.
std::string DisplayName(const std::string& path);

// "FILE:LINE: PROBLEM" as INVALID_ARGUMENT. Lines count from 1.
absl::Status ErrorAt(std::string_view file, int line, std::string_view problem);

// The bytes of a file, or of standard input for "-". Errors name the file.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// The same for UTF-8 text, without its byte-order mark and with CRLF and CR as LF.
absl::StatusOr<std::string> ReadTextFile(const std::string& path);
absl::StatusOr<std::string> CleanText(std::string_view bytes, std::string_view file);

// Replaces the file in one step, as OutputFile does.
absl::Status WriteFile(const std::string& path, std::string_view contents);

}  // namespace tickwise::base
