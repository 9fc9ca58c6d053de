// Reads a Protobuf message from a YAML, JSON or text-format file that a person wrote. Program files
// are read with it. Any thread may call it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace tickwise::files {

enum class MessageFormat : uint8_t { kYaml, kJson, kTextProto };

// By a file's extension, such as ".yaml".
std::optional<MessageFormat> MessageFormatOf(std::string_view extension);

// Reads a file's bytes as a person saved them: every format may have a byte-order mark, CRLF,
// comments, and either spelling of field names. Errors read "FILE:LINE: PROBLEM".
absl::Status ParseMessage(std::string_view bytes, MessageFormat format, std::string_view file,
                          google::protobuf::Message* message);

}  // namespace tickwise::files
