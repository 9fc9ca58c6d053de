// Only this file and config_file.cc include CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/file.h"
#include "base/status_macros.h"
#include "base/text.h"
#include "cli/config_file.h"

namespace tickwise::cli {
namespace {

// Each stores `text` and returns "", or returns what was expected instead.
std::string_view Assign(const std::string& text, bool& target) {
  return absl::SimpleAtob(text, &target) ? "" : "true or false";
}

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

std::string DefaultOf(const Parameter& parameter) {
  uint64_t* const* quantity = std::get_if<uint64_t*>(&parameter.target);
  if (quantity != nullptr && parameter.unit != Unit::kNone) {
    return DefaultOf(FormatQuantity(**quantity, parameter.unit));
  }
  return std::visit([](auto* value) { return DefaultOf(*value); }, parameter.target);
}

bool IsRepeatable(const Parameter& parameter) {
  return std::holds_alternative<std::vector<std::string>*>(parameter.target);
}

// `name` is how the user spelt the parameter.
absl::Status Store(const Parameter& parameter, std::string_view name,
                   const std::vector<std::string>& texts) {
  uint64_t* const* quantity = std::get_if<uint64_t*>(&parameter.target);
  for (const std::string& text : texts) {
    std::string_view expected;
    if (quantity == nullptr) {
      expected = std::visit([&](auto* to) { return Assign(text, *to); }, parameter.target);
    } else if (const std::optional<uint64_t> value = ParseQuantity(text, parameter.unit)) {
      **quantity = *value;
    } else {
      expected = DescribeQuantity(parameter.unit);
    }
    if (expected.empty()) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(name, " takes ", expected, ", not '", base::Printable(text), "'"));
  }
  return absl::OkStatus();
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
  const auto store = [name, parameter](const CLI::results_t& texts) {
    const absl::Status stored = Store(parameter, name, texts);
    if (!stored.ok()) throw CLI::ValidationError(std::string(stored.message()));
    return true;
  };
  const std::string help = parameter.help + DefaultOf(parameter);
  CLI::Option* option = app.add_option(name, CLI::callback_t(store), help);
  option->type_name(usage.second)->required(parameter.required)->group(parameter.group);
  if (IsRepeatable(parameter)) {
    option->take_all();
    if (!option->get_positional()) return;
    option->expected(0, -1)->allow_extra_args();
    // CLI11 ends a command at `--` unless a positional is unfilled, and this hidden one always is.
    app.add_option("UNREACHED")->group("");
  }
}

// The flags that a configurable command gets.
struct ConfigFlags {
  void AddTo(CLI::App& app) {
    AddParameter({"--config FILE", "Take the flags that are not given from this TOML file", &file},
                 app);
    AddParameter({"--private", "Take no flag from TICKWISE_* variables", &ignores_variables}, app);
  }

  // Empty if it is not set.
  std::string Variable(const std::string& name) const {
    const char* value = ignores_variables ? nullptr : std::getenv(name.c_str());
    return value == nullptr ? "" : std::string(absl::StripAsciiWhitespace(value));
  }

  std::string file;
  bool ignores_variables = false;
};

absl::Status StoreFromFile(const Parameter& parameter, const std::string& key, ConfigEntry entry,
                           const std::string& file) {
  if (entry.values.size() != 1 && !IsRepeatable(parameter)) {
    return base::ErrorAt(file, entry.line, key + " takes one value; quote one that has a space");
  }
  for (std::string& value : entry.values) {
    if (parameter.usage.ends_with(" FILE") && value != "-") {
      // Such as a template's gap, which would turn tokens or TLS off.
      if (value.empty()) return base::ErrorAt(file, entry.line, key + " names no file");
      // A service's working directory is nobody's choice.
      value = std::filesystem::path(file).parent_path() / value;
    } else if (std::holds_alternative<uint64_t*>(parameter.target)) {
      // As in TOML's 100_000.
      std::erase(value, '_');
    }
  }
  absl::Status stored = Store(parameter, key, entry.values);
  if (parameter.check) stored.Update(parameter.check(entry.values));
  return stored.ok() ? stored : base::ErrorAt(file, entry.line, stored.message());
}

// Sets the flags that `parsed` was not given.
absl::Status Configure(const CommandSyntax& syntax, const CLI::App& parsed,
                       const ConfigFlags& config) {
  const std::string file = config.file.empty() ? config.Variable("TICKWISE_CONFIG") : config.file;
  std::map<std::string, ConfigEntry> entries;
  if (!file.empty()) {
    ASSIGN_OR_RETURN(entries, ReadConfigFile(file, syntax.name));
  }
  for (const Parameter& parameter : syntax.parameters) {
    const std::string flag = parameter.usage.substr(0, parameter.usage.find(' '));
    const std::string key = flag.substr(2);
    const std::string variable =
        "TICKWISE_" + absl::StrReplaceAll(absl::AsciiStrToUpper(key), {{"-", "_"}});
    const auto entry = entries.extract(key);
    if (parsed.count(flag) > 0) continue;
    if (const std::string value = config.Variable(variable); !value.empty()) {
      std::vector<std::string> values = {value};
      if (IsRepeatable(parameter)) values = absl::StrSplit(value, ',', absl::SkipWhitespace());
      for (std::string& one : values) absl::StripAsciiWhitespace(&one);
      RETURN_IF_ERROR(Store(parameter, variable, values));
    } else if (entry) {
      RETURN_IF_ERROR(StoreFromFile(parameter, key, entry.mapped(), file));
    }
  }
  if (entries.empty()) return absl::OkStatus();
  const auto& [key, unknown] = *entries.begin();
  return base::ErrorAt(file, unknown.line,
                       absl::StrCat("there is no setting '", base::Printable(key), "'; 'tickwise ",
                                    syntax.name, " --help' lists the flags"));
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

  ConfigFlags config;
  std::vector<CommandSyntax> syntaxes;
  std::vector<const CLI::App*> parsers;
  for (const std::unique_ptr<Command>& command : commands) {
    const CommandSyntax& syntax = syntaxes.emplace_back(command->Syntax());
    CLI::App* parser = app.add_subcommand(syntax.name, syntax.summary);
    parser->group("COMMANDS")->footer(syntax.notes);
    // Otherwise CLI11 takes an argument that names a command for that command.
    parser->subcommand_fallthrough(false);
    if (syntax.configurable) config.AddTo(*parser);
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
  const size_t index = chosen - parsers.begin();
  const absl::Status configured = syntaxes[index].configurable
                                      ? Configure(syntaxes[index], **chosen, config)
                                      : absl::OkStatus();
  const absl::StatusOr<int> exit_code = configured.ok() ? commands[index]->Run() : configured;
  const bool written = std::cout.flush().good();
  if (exit_code.ok() && written) return *exit_code;
  std::cerr << program.name << ": "
            << (written ? exit_code.status().message() : "cannot write to standard output") << "\n";
  return kExitBadInput;
}

}  // namespace tickwise::cli
