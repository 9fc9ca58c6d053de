#include "runtimes/hunt/point.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"

namespace tickwise::hunt {
namespace {

constexpr std::array<std::string_view, 7> kKindNames = {"date",     "launch", "pool", "ready",
                                                        "callback", "start",  "after"};

// By the start of a type's name. The first match counts.
constexpr std::pair<std::string_view, std::string_view> kNouns[] = {
    {"Timeout", "timer"},
    {"Immediate", "immediate"},
    {"FSREQ", "file operation"},
    {"FILEHANDLE", "file operation"},
    {"FSEVENT", "file watcher"},
    {"STATWATCHER", "file watcher"},
    {"GETADDRINFO", "name lookup"},
    {"GETNAMEINFO", "name lookup"},
    {"QUERY", "name lookup"},
    {"ZLIB", "zlib job"},
    {"PROCESS", "child process"},
    {"WORKER", "worker"},
    {"MESSAGEPORT", "message port"},
    {"SIGNAL", "signal handler"},
    {"TCPSERVER", "server"},
    {"PIPESERVER", "server"},
    {"TCPCONNECT", "connection"},
    {"PIPECONNECT", "connection"},
    {"WRITE", "write"},
    {"UDPSEND", "write"},
    {"SHUTDOWN", "shutdown"},
    {"TCP", "socket"},
    {"TLS", "socket"},
    {"UDP", "socket"},
    {"PIPE", "pipe"},
    {"HTTP", "HTTP exchange"},
};

std::string_view NounFor(std::string_view type) {
  for (const auto& [start, noun] : kNouns) {
    if (type.starts_with(start)) return noun;
  }
  return type.ends_with("REQUEST") ? "crypto job" : "request";
}

std::string Ordinal(int number) {
  constexpr std::array<std::string_view, 4> kEndings = {"th", "st", "nd", "rd"};
  const bool regular = number % 10 > 3 || number % 100 / 10 == 1;
  return absl::StrCat(number, kEndings[regular ? 0 : number % 10]);
}

std::string ConditionOf(const Point& point, int ms) {
  const std::string thing =
      absl::StrCat("the ", point.nth > 1 ? Ordinal(point.nth) + " " : "", NounFor(point.type),
                   " from ", point.file, ":", point.line);
  const std::string again =
      point.call > 1 ? absl::StrCat(" for the ", Ordinal(point.call), " time") : "";
  const std::string_view verb = point.call == 0             ? " starts"
                                : point.type == "Timeout"   ? " fires"
                                : point.type == "Immediate" ? " runs"
                                                            : " calls back";
  const std::string pass = absl::StrCat(ms, ms == 1 ? " ms passes" : " ms pass");
  switch (point.kind) {
    case PointKind::kDate:
      return absl::StrCat(thing, " fires ", ms, " ms early by Date, which ticks apart from it");
    case PointKind::kLaunch:
      return absl::StrCat(thing, " starts ", ms, " ms late");
    case PointKind::kPool:
      return absl::StrCat(thing, " ends ", ms, " ms late", again);
    case PointKind::kReady:
      return absl::StrCat(thing, " is ready ", ms, " ms late", again);
    case PointKind::kCallback:
    case PointKind::kStart:
      return absl::StrCat(pass, " before ", thing, verb, again);
    case PointKind::kAfter:
      return absl::StrCat(pass, " after ", thing, verb, again);
  }
  return "";
}

}  // namespace

std::string_view NameOf(PointKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

std::optional<PointKind> PointKindNamed(std::string_view name) {
  const auto found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<PointKind>(found - kKindNames.begin());
}

bool IsPause(PointKind kind) { return kind >= PointKind::kCallback; }

int TotalMs(const Delays& delays) {
  int total = 0;
  for (const auto& [id, ms] : delays) total += ms;
  return total;
}

Delay Describe(const Point& point, int ms) {
  return {.kind = std::string(NameOf(point.kind)),
          .file = point.file,
          .line = point.line,
          .ms = ms,
          .condition = ConditionOf(point, ms)};
}

}  // namespace tickwise::hunt
