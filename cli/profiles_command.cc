#include <iostream>
#include <memory>
#include <vector>

#include "base/json.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/presentation.h"

namespace tickwise::cli {
namespace {

class ProfilesCommand final : public Command {
 public:
  CommandSyntax Syntax() override {
    std::vector<Parameter> parameters = {{"--json", "Print one JSON object", &json_}};
    connection_.AddParameters(parameters);
    return {.name = "profiles",
            .summary = "List the runtimes that --profile can name",
            .parameters = parameters,
            .notes = "Example:\n  tickwise profiles --server 127.0.0.1:50051"};
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const Connection connection, connection_.Connect());
    ASSIGN_OR_RETURN(const v1::ListProfilesResponse list, connection.client.ListProfiles());

    std::vector<base::JsonObject> profiles;
    for (const v1::Profile& profile : list.profiles()) {
      if (json_) {
        profiles.push_back(base::JsonObject()
                               .Add("name", profile.name())
                               .Add("description", profile.description())
                               .Add("isDefault", profile.is_default()));
      } else {
        std::cout << base::PadRight(base::Printable(profile.name()), 8) << " "
                  << base::Printable(profile.description())
                  << (profile.is_default() ? " (default)\n" : "\n");
      }
    }
    if (json_) std::cout << base::ToJson(base::JsonObject().Add("profiles", profiles)) << "\n";
    return kExitSuccess;
  }

 private:
  bool json_ = false;
  ConnectionFlags connection_;
};

}  // namespace

std::unique_ptr<Command> MakeProfilesCommand() { return std::make_unique<ProfilesCommand>(); }

}  // namespace tickwise::cli
