// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <type_traits>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tickwise::cli {
namespace {

// Each stores `text` and returns "", or returns what was expected instead.
std::string_view Assign(const std::string& /*text*/, bool& /*target*/) { return "no value"; }

std::string_view Assign(const std::string& text, std::string& target) {
  target = text;
  return "";
}

std::string_view Assign(const std::string& text, std::vector<std::string>& target) {
  target.push_back(text);
  return "";
}

std::string_view Assign(const std::string& text, double& target) {
  const bool valid = absl::SimpleAtod(text, &target) && std::isfinite(target) && target >= 0;
  return valid ? "" : "a number that is not negative";
}

template <std::integral Integer>
std::string_view Assign(const std::string& text, Integer& target) {
  const bool valid = absl::SimpleAtoi(text, &target) && std::cmp_greater_equal(target, 0);
  return valid ? "" : "a whole number that is not negative";
}

template <typename T>
std::string_view Assign(const std::string& text, std::optional<T>& target) {
  return Assign(text, target.emplace());
}

template <typename T>
std::string DefaultOf(const T& value) {
  if constexpr (std::is_same_v<T, std::string> || std::is_arithmetic_v<T>) {
    if (value != T()) return absl::StrCat(" (default: ", value, ")");
  }
  return "";
}

void AddParameter(const Parameter& parameter, CLI::App& app) {
  const std::pair<std::string, std::string> usage = absl::StrSplit(parameter.usage, ' ');
  const std::string& name = usage.first;
  if (bool* const* target = std::get_if<bool*>(&parameter.target)) {
    app.add_flag_callback(
           name, [flag = *target] { *flag = true; }, parameter.help)
        ->group(parameter.group);
    return;
  }
  const auto store = [name, target = parameter.target](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      const std::string_view expected =
          std::visit([&](auto* to) { return Assign(text, *to); }, target);
      if (!expected.empty()) {
        throw CLI::ValidationError(absl::StrCat(name, " takes ", expected, ", not '", text, "'"));
      }
    }
    return true;
  };
  const std::string help =
      parameter.help + std::visit([](auto* value) { return DefaultOf(*value); }, parameter.target);
  CLI::Option* option = app.add_option(name, CLI::callback_t(store), help);
  option->type_name(usage.second)->required(parameter.required)->group(parameter.group);
  if (std::holds_alternative<std::vector<std::string>*>(parameter.target)) {
    option->take_all();
    if (!option->get_positional()) return;
    option->expected(0, -1)->allow_extra_args();
    // CLI11 ends a command at `--` unless a positional is unfilled, and this hidden one always is.
    app.add_option("UNREACHED")->group("");
  }
}

int ReportUsageError(const CLI::App& app, std::string_view problem) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::cerr << app.get_name() << ": " << problem << "\nSee '" << app.get_name()
            << (chosen.empty() ? "" : " " + chosen.front()->get_name()) << " --help'.\n";
  return kExitBadInput;
}

}  // namespace

int RunCommandLine(const ProgramSyntax& program, std::span<const std::unique_ptr<Command>> commands,
                   int argc, char** argv) {
  CLI::App app(program.summary, program.name);
  app.get_formatter()->column_width(26);
  app.get_formatter()->right_column_width(72);
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", program.name + " " + program.version, "Print the version");
  app.require_subcommand(0, 1);

  std::vector<const CLI::App*> parsers;
  for (const std::unique_ptr<Command>& command : commands) {
    const CommandSyntax syntax = command->Syntax();
    CLI::App* parser = app.add_subcommand(syntax.name, syntax.summary);
    parser->group("COMMANDS")->footer(syntax.notes);
    // Otherwise CLI11 takes an argument that names a command for that command.
    parser->subcommand_fallthrough(false);
    for (const Parameter& parameter : syntax.parameters) AddParameter(parameter, *parser);
    parsers.push_back(parser);
  }
  app.footer(program.notes);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty() && argv[1][0] != '-') {
      return ReportUsageError(app, absl::StrCat("there is no command '", argv[1], "'"));
    }
    return ReportUsageError(app, error.what());
  }

  const auto chosen = std::ranges::find_if(parsers, &CLI::App::parsed);
  if (chosen == parsers.end()) {
    std::cerr << app.help();
    return kExitBadInput;
  }
  const absl::StatusOr<int> exit_code = commands[chosen - parsers.begin()]->Run();
  const bool written = std::cout.flush().good();
  if (exit_code.ok() && written) return *exit_code;
  std::cerr << program.name << ": "
            << (written ? exit_code.status().message() : "cannot write to standard output") << "\n";
  return kExitBadInput;
}

}  // namespace tickwise::cli
