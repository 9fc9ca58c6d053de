#include "runtimes/chromium/chromium.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/json.h"
#include "base/status_macros.h"
#include "runtimes/chromium/watcher.h"

namespace tickwise::runtimes {
namespace {

constexpr absl::Duration kLaunchTime = absl::Seconds(90);
constexpr absl::Duration kPauseBetweenLooks = absl::Milliseconds(15);

std::map<std::string, std::string> SiteOf(const v1::Script& script, int page) {
  std::map<std::string, std::string> files;
  const std::filesystem::path folder = std::filesystem::path(script.entry()).parent_path();
  for (const auto& [path, content] : script.files()) {
    files["/" + std::filesystem::path(path).lexically_relative(folder / ".").string()] = content;
  }
  files["/tickwise/entry.js"] = script.files().at(script.entry());
  // Chromium holds back input until a page has painted some content.
  files["/"] = absl::StrCat(R"(<!doctype html><link rel="icon" href="data:,"><body>.<script>)",
                            ChromiumWatcher().front().contents, "tickwise.page = ", page,
                            R"(</script><script src="/tickwise/entry.js"></script>)");
  return files;
}

}  // namespace

bool NamesChromium(std::string_view command) {
  const std::string_view program = command.substr(0, command.find(" -"));
  return absl::StrContainsIgnoreCase(program.substr(program.rfind('/') + 1), "chrom");
}

absl::StatusOr<std::shared_ptr<Chromium>> Chromium::Start(const std::string& command) {
  std::shared_ptr<Chromium> chromium(new Chromium(command));
  chromium->server_ = PageServer::Start();
  if (chromium->server_ == nullptr) return absl::UnavailableError("no loopback port is free");
  const auto never = [] { return false; };
  RETURN_IF_ERROR(chromium->Launch(never));
  ASSIGN_OR_RETURN(const auto about, chromium->tools_->Call("Browser.getVersion", "{}",
                                                            {absl::Now() + kLaunchTime, never}));
  const std::string& product = Member(about, "product").string_value();
  chromium->version_ = product.substr(product.find('/') + 1);
  return chromium;
}

absl::Status Chromium::Launch(const std::function<bool()>& interrupted) {
  const WaitLimit limit{absl::Now() + kLaunchTime, interrupted};
  auto tools = DevTools::Launch(command_, limit);
  if (!tools.ok()) {
    return {tools.status().code(), absl::StrCat("`", command_, "`: ", tools.status().message())};
  }
  tools_ = *std::move(tools);
  // The first page pays for starting the browser's processes, which no case should.
  v1::Script empty;
  empty.set_entry("empty.js");
  (*empty.mutable_files())[empty.entry()] = "";
  return RunPage(empty, limit).status();
}

absl::StatusOr<std::string> Chromium::Run(const v1::Script& script, absl::Duration timeout,
                                          const std::function<bool()>& interrupted) {
  const std::scoped_lock lock(mutex_);
  if (tools_ == nullptr) {
    RETURN_IF_ERROR(Launch(interrupted));
  }
  absl::StatusOr<std::string> output = RunPage(script, {absl::Now() + timeout, interrupted});
  if (!output.ok()) tools_.reset();
  return output;
}

absl::StatusOr<std::string> Chromium::RunPage(const v1::Script& script, const WaitLimit& limit) {
  server_->Publish(SiteOf(script, ++pages_));
  RETURN_IF_ERROR(tools_
                      ->Call("Page.navigate",
                             absl::StrCat(R"({"url":)", base::ToJson(server_->url()), "}"), limit)
                      .status());
  RETURN_IF_ERROR(Await(absl::StrCat("window.tickwise?.loaded(", pages_, ")"), limit).status());

  const absl::Time start = absl::Now();
  std::vector<v1::UserEvent> clicks(script.user_events().begin(), script.user_events().end());
  std::ranges::stable_sort(clicks, {}, &v1::UserEvent::time_ms);
  for (const v1::UserEvent& click : clicks) {
    absl::SleepFor(std::min(start + absl::Milliseconds(click.time_ms()), limit.deadline) -
                   absl::Now());
    RETURN_IF_ERROR(Click(click, limit));
  }
  return Await("tickwise.output()", limit);
}

absl::StatusOr<std::string> Chromium::Await(const std::string& expression, const WaitLimit& limit) {
  const std::string parameters =
      absl::StrCat(R"({"awaitPromise":true,"expression":)", base::ToJson(expression), "}");
  for (;; absl::SleepFor(kPauseBetweenLooks)) {
    const auto reply = tools_->Call("Runtime.evaluate", parameters, limit);
    // While the tab is between two pages, it has nowhere to evaluate.
    if (absl::IsFailedPrecondition(reply.status())) continue;
    RETURN_IF_ERROR(reply.status());
    const google::protobuf::Value& value = Member(Member(*reply, "result"), "value");
    if (value.has_string_value()) return value.string_value();
  }
}

absl::Status Chromium::Click(const v1::UserEvent& click, const WaitLimit& limit) {
  // A page that is not on the screen yet loses the click.
  for (;;) {
    ASSIGN_OR_RETURN(
        const auto aim,
        Await(absl::StrCat("tickwise.aim(", base::ToJson(click.target()), ")"), limit));
    if (aim == "missing") return absl::NotFoundError("no element to click: " + click.target());
    for (const char* type : {"mousePressed", "mouseReleased"}) {
      RETURN_IF_ERROR(
          tools_
              ->Call("Input.dispatchMouseEvent",
                     absl::StrCat(R"({"x":300,"y":200,"button":"left","clickCount":1,"type":")",
                                  type, "\"}"),
                     limit)
              .status());
    }
    const auto hit = Await("tickwise.hit()", limit);
    if (!hit.ok() || *hit == "true") return hit.status();
  }
}

}  // namespace tickwise::runtimes
