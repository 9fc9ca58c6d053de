#include <iostream>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/status_macros.h"
#include "cli/commands.h"
#include "clients/cpp/files/subject_file.h"
#include "google/protobuf/json/json.h"

namespace tickwise::cli {
namespace {

absl::StatusOr<int> PrintAsField(const char* name, const google::protobuf::Message& message) {
  std::string json;
  RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(message, &json));
  std::cout << "{\"" << name << "\":" << json << "}\n";
  return kExitSuccess;
}

class PackCommand final : public Command {
 public:
  CommandSyntax Syntax() override {
    return {
        .name = "pack",
        .summary = "Print a script and the files that it needs, as a request carries them",
        .parameters =
            {
                {"FILE", "A script or a program, as for run", &path_, /*required=*/true},
                {"--format NAME", "The ending to assume, whatever FILE's name", &format_},
                {"--file PATH", "Add this file or folder to a script; repeatable", &data_files_},
            },
        .notes =
            R"(It prints {"script": ...} or {"program": ...} in Protobuf's JSON form, which is a
whole request for Run or Explore. It runs nothing, and needs no server.

Example:
  tickwise pack app.ts | grpcurl -plaintext -d @ 127.0.0.1:50051 tickwise.v1.OrderService/Explore)",
    };
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(files::SubjectMessage subject, files::ReadSubjectFile(path_, format_));
    if (auto* script = std::get_if<v1::Script>(&subject)) {
      for (const std::string& path : data_files_)
        RETURN_IF_ERROR(files::AddDataFiles(path, *script));
      return PrintAsField("script", *script);
    }
    if (!data_files_.empty())
      return absl::InvalidArgumentError(path_ + " is a program; only a script takes --file");
    return PrintAsField("program", std::get<v1::Program>(subject));
  }

 private:
  std::string path_;
  std::string format_;
  std::vector<std::string> data_files_;
};

}  // namespace

std::unique_ptr<Command> MakePackCommand() { return std::make_unique<PackCommand>(); }

}  // namespace tickwise::cli
