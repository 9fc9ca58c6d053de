// Parses YAML, and fills a Protobuf message from it, with errors that give the line. The readers of
// programs and tables call it, from any thread.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "yaml-cpp/yaml.h"

namespace tickwise::files {

// The one document of a YAML text. Errors here and below read "FILE:LINE: PROBLEM".
absl::StatusOr<YAML::Node> ParseYaml(const std::string& text, std::string_view file);

// Fills `message` as Protobuf's JSON mapping would. A field has either spelling (delay_ms,
// delayMs), and an enum value may leave out its prefix and use any case (read_file).
absl::Status YamlToMessage(const YAML::Node& node, std::string_view file,
                           google::protobuf::Message* message);

}  // namespace tickwise::files
