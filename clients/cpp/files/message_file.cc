#include "clients/cpp/files/message_file.h"

#include <algorithm>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "clients/cpp/files/typing_slips.h"
#include "clients/cpp/files/yaml_message.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/text_format.h"
#include "google/protobuf/util/json_util.h"
#include "re2/re2.h"

namespace tickwise::files {
namespace {

namespace io = google::protobuf::io;
using google::protobuf::Message;

constexpr int kMaxTextDepth = 100;

// Keeps every line where it was, so that errors point into the user's file.
std::string BlankJsonComments(std::string text) {
  static const RE2 kStringOrComment(R"re(("(?:[^"\\]|\\.)*"|//.*|/\*(?s:.*?)\*/))re");
  std::string_view rest = text;
  std::string_view found;
  while (RE2::FindAndConsume(&rest, kStringOrComment, &found)) {
    if (found.front() == '"') continue;
    char* const comment = text.data() + (found.data() - text.data());
    std::replace_if(comment, comment + found.size(), [](char c) { return c != '\n'; }, ' ');
  }
  return text;
}

absl::Status ParseJson(const std::string& text, std::string_view file, Message* message) {
  absl::Status status =
      google::protobuf::util::JsonStringToMessage(BlankJsonComments(text), message);
  if (status.ok()) return status;
  // Protobuf has the place only in its message, whose spacing it varies on purpose.
  std::string problem(status.message());
  absl::RemoveExtraAsciiWhitespace(&problem);
  int line = 1;
  std::string detail = problem;
  RE2::PartialMatch(problem, R"(near (\d+):\d+ \(offset \d+\): (.*))", &line, &detail);
  return base::ErrorAt(file, line, absl::StrCat("invalid JSON: ", detail));
}

class FirstError : public io::ErrorCollector {
 public:
  explicit FirstError(std::string_view file) : file_(file) {}

  void RecordError(int line, io::ColumnNumber /*column*/, std::string_view message) override {
    status_.Update(base::ErrorAt(file_, std::max(line, 0) + 1, message));
  }

  const absl::Status& status() const { return status_; }

 private:
  std::string_view file_;
  absl::Status status_;
};

// Text format knows only delay_ms, so this rewrites each delayMs. Every token keeps its line.
std::string WithSnakeCaseNames(const std::string& text, FirstError& errors) {
  io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
  io::Tokenizer tokens(&input, &errors);
  tokens.set_comment_style(io::Tokenizer::SH_COMMENT_STYLE);
  tokens.set_allow_f_after_float(true);
  std::string result;
  for (int line = 0; tokens.Next(); line = tokens.current().line) {
    const io::Tokenizer::Token& token = tokens.current();
    const bool is_name =
        token.type == io::Tokenizer::TYPE_IDENTIFIER && absl::ascii_islower(token.text.front());
    result.append(token.line - line, '\n');
    for (const char c : token.text) {
      if (is_name && absl::ascii_isupper(c)) result += '_';
      result += is_name ? absl::ascii_tolower(c) : c;
    }
    result += ' ';
  }
  return result;
}

absl::Status ParseTextProto(const std::string& text, std::string_view file, Message* message) {
  FirstError errors(file);
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.SetRecursionLimit(kMaxTextDepth);
  if (!parser.ParseFromString(WithSnakeCaseNames(text, errors), message)) {
    errors.RecordError(0, 0, "this is not Protobuf text format");
  }
  return errors.status();
}

absl::Status ParseText(const std::string& text, MessageFormat format, std::string_view file,
                       Message* message) {
  if (format == MessageFormat::kJson) return ParseJson(text, file, message);
  if (format == MessageFormat::kTextProto) return ParseTextProto(text, file, message);
  const absl::StatusOr<YAML::Node> node = ParseYaml(text, file);
  return node.ok() ? YamlToMessage(*node, file, message) : node.status();
}

}  // namespace

std::optional<MessageFormat> MessageFormatOf(std::string_view extension) {
  const std::string lower = absl::AsciiStrToLower(extension);
  if (lower == ".yaml" || lower == ".yml") return MessageFormat::kYaml;
  if (lower == ".json") return MessageFormat::kJson;
  if (lower == ".txtpb" || lower == ".textproto") return MessageFormat::kTextProto;
  return std::nullopt;
}

absl::Status ParseMessage(std::string_view bytes, MessageFormat format, std::string_view file,
                          Message* message) {
  ASSIGN_OR_RETURN(const std::string text, base::CleanText(bytes, file));
  return WithLikelySlip(ParseText(text, format, file, message), text, file,
                        format == MessageFormat::kYaml);
}

}  // namespace tickwise::files
