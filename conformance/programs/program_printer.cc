#include "conformance/programs/program_printer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "conformance/programs/operations.h"
#include "conformance/programs/script_helpers.h"

namespace tickwise::conformance {
namespace {

using Op = v1::Operation;

// Deeper callbacks become named functions, so that neither we nor a parser recurse without bound.
constexpr int kMaxInlineDepth = 6;
// The smallest chunk in which any Node's fs.readFile reads.
constexpr size_t kReadChunkBytes = 8192;

std::string StringLiteral(std::string_view text) {
  const std::string escaped = absl::StrReplaceAll(
      absl::Utf8SafeCHexEscape(text), {{"\xe2\x80\xa8", "\\u2028"}, {"\xe2\x80\xa9", "\\u2029"}});
  return absl::StrCat("'", escaped, "'");
}

std::string NumberLiteral(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  std::array<char, 32> digits;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

bool Throws(const Operations& operations) {
  return std::ranges::any_of(operations, &Op::has_throw_);
}

class Printer {
 public:
  Printer(const v1::Program& program, std::string_view profile, const Dialect& dialect)
      : program_(program),
        dialect_(dialect),
        has_queue_microtask_(profile != "node8" && profile != "node10"),
        has_all_handle_methods_(profile != "node8") {
    Survey(program.main());
    for (const v1::Callback& callback : program.callbacks()) {
      callbacks_[callback.label()] = &callback;
      Survey(callback.operations());
    }
    for (const Op& op : program.main()) {
      if (op.has_throw_() || op.has_exit()) break;
      const std::optional<Scheduled> scheduled = ScheduledBy(op);
      if (scheduled && IsPlain(op)) handles_[scheduled->handle].bound_by_main = true;
    }
  }

  absl::StatusOr<PrintedProgram> Print() {
    const std::string main = Body(program_.main(), "main", 0);
    std::string functions;
    for (; !unprinted_.empty(); unprinted_.pop_front()) {
      const v1::Callback& callback = *unprinted_.front();
      absl::StrAppend(&functions, "function ", Name("run_", callback.label()), "() {\n",
                      Body(callback.operations(), callback.label(), 1), "}\n");
    }
    RETURN_IF_ERROR(status_);

    std::string head = absl::StrJoin(helpers_, "");
    for (const std::string& variable : variables_) absl::StrAppend(&head, "let ", variable, ";\n");
    head += functions;
    std::string source = absl::StrCat(head, head.empty() ? "" : "\n", main);
    if (reads_itself_ && source.size() > kReadChunkBytes) {
      Note(Caveat::Kind::kDiffers, "the script is too long to be the small file that it reads");
    }
    return PrintedProgram{std::move(source), caveats_};
  }

 private:
  struct Handle {
    bool timer = false;
    bool immediate = false;
    bool io = false;
    bool used = false;
    // So it is bound whenever a callback runs.
    bool bound_by_main = false;

    bool IsMixed() const { return int{timer} + int{immediate} + int{io} > 1; }
  };

  void Survey(const Operations& operations) {
    throws_ |= Throws(operations);
    for (const Op& op : operations) {
      for (const std::string& name : {op.cancel(), op.ref(), op.unref(), op.refresh()}) {
        if (!name.empty()) handles_[name].used = true;
      }
      const std::optional<Scheduled> scheduled = ScheduledBy(op);
      if (!scheduled) continue;
      if (scheduled->callback) ++references_[*scheduled->callback];
      Handle& handle = handles_[scheduled->handle];
      handle.timer |= op.has_set_timeout() || op.has_set_interval();
      handle.immediate |= op.has_set_immediate();
      handle.io |= op.has_start_io();
      // Only one plain call in the main script is sure to find no earlier listener.
      calls_[op.action_case()] += &operations == &program_.main() && IsPlain(op) ? 1 : 2;
    }
  }

  // An identifier that no other pair gets.
  const std::string& Name(std::string_view prefix, const std::string& label) {
    std::string& name = names_[absl::StrCat(prefix, label)];
    if (!name.empty()) return name;
    name = absl::StrCat(prefix, label);
    std::ranges::replace_if(name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
    if (!taken_names_.insert(name).second) absl::StrAppend(&name, "$", names_.size());
    return name;
  }

  const std::string& Variable(std::string_view prefix, const std::string& label) {
    const std::string& name = Name(prefix, label);
    variables_.insert(name);
    return name;
  }

  void Note(Caveat::Kind kind, std::string_view text) {
    if (std::ranges::count(caveats_, text, &Caveat::text) == 0) {
      caveats_.push_back({kind, std::string(text)});
    }
  }

  std::string Refuse(std::string_view problem) {
    status_.Update(absl::InvalidArgumentError(problem));
    return "";
  }

  // The main script is at depth 0.
  std::string Body(const Operations& operations, const std::string& label, int depth) {
    const std::string indent(static_cast<size_t>(depth) * 2, ' ');
    std::string body;
    std::string runs = "1";
    const auto counts = [](const Op& op) { return op.has_first_run() || op.has_last_run(); };
    if (depth > 0 && std::ranges::any_of(operations, counts)) {
      runs = Name("runs_", label);
      variables_.insert(runs + " = 0");
      absl::StrAppend(&body, indent, runs, "++;\n");
    }
    std::set<std::string> bound;
    for (const Op& op : operations) {
      const std::string statement = Statement(op, depth, bound);
      if (statement.empty()) continue;
      body += indent;
      if (op.has_first_run()) absl::StrAppend(&body, "if (", runs, " >= ", op.first_run(), ") ");
      if (op.has_last_run()) absl::StrAppend(&body, "if (", runs, " <= ", op.last_run(), ") ");
      if (op.has_repeat()) absl::StrAppend(&body, "for (let i = 0; i < ", op.repeat(), "; i++) ");
      absl::StrAppend(&body, statement, ";\n");
    }
    return body;
  }

  std::string Statement(const Op& op, int depth, std::set<std::string>& bound) {
    if (const std::optional<Scheduled> scheduled = ScheduledBy(op)) {
      if (IsPlain(op)) bound.insert(scheduled->handle);
      return Bind(op, scheduled->handle, Call(op, Function(*scheduled, depth)));
    }
    const auto on_handle = [&](std::string_view method, const std::string& name) {
      return OnHandle(method, name,
                      bound.contains(name) || (depth > 0 && handles_[name].bound_by_main));
    };
    switch (op.action_case()) {
      case Op::kLog:
        return absl::StrCat("console.log(", StringLiteral(op.log()), ")");
      case Op::kCancel:
        return on_handle("cancel", op.cancel());
      case Op::kRef:
        return on_handle("ref", op.ref());
      case Op::kUnref:
        return on_handle("unref", op.unref());
      case Op::kRefresh:
        return on_handle("refresh", op.refresh());
      case Op::kBusyMs:
        helpers_.insert(dialect_.has_hrtime ? script_helpers::kBusy : script_helpers::kBusyOnDate);
        return absl::StrCat("busy(", NumberLiteral(op.busy_ms()), ")");
      case Op::kThrow:
        return absl::StrCat("throw new Error(", StringLiteral(op.throw_()), ")");
      case Op::kExit:
        return absl::StrCat("process.exit(", op.exit(), ")");
      default:
        return Refuse("an operation has no action");
    }
  }

  std::string Function(const Scheduled& scheduled, int depth) {
    if (scheduled.runs_in_client) return Refuse("a client_callback needs a hosted loop");
    if (scheduled.log)
      return absl::StrCat("() => console.log(", StringLiteral(*scheduled.log), ")");
    if (!scheduled.callback) return "() => {}";
    const std::string& label = *scheduled.callback;
    const auto found = callbacks_.find(label);
    if (found == callbacks_.end())
      return Refuse("no callback has the label " + StringLiteral(label));
    if (references_[label] == 1 && depth < kMaxInlineDepth) {
      return absl::StrCat("() => {\n", Body(found->second->operations(), label, depth + 1),
                          std::string(static_cast<size_t>(depth) * 2, ' '), "}");
    }
    if (named_.insert(label).second) unprinted_.push_back(found->second);
    return Name("run_", label);
  }

  std::string Call(const Op& op, const std::string& function) {
    switch (op.action_case()) {
      case Op::kSetTimeout:
        return absl::StrCat("setTimeout(", function, ", ",
                            NumberLiteral(op.set_timeout().delay_ms()), ")");
      case Op::kSetInterval:
        return absl::StrCat("setInterval(", function, ", ",
                            NumberLiteral(op.set_interval().delay_ms()), ")");
      case Op::kSetImmediate:
        return absl::StrCat("setImmediate(", function, ")");
      case Op::kNextTick:
        return absl::StrCat("process.nextTick(", function, ")");
      case Op::kQueueMicrotask:
        return Microtask(op.queue_microtask(), function);
      case Op::kStartIo:
        return StartIo(op.start_io(), function);
      case Op::kCloseHandle:
        helpers_.insert(throws_ ? script_helpers::kCloseBareHandle : script_helpers::kCloseSocket);
        if (throws_) Note(Caveat::Kind::kNodeOnly, "a close beside a throw needs Node's bindings");
        return absl::StrCat("closeHandle(", function, ")");
      case Op::kOnBeforeExit:
        return Listen(op, "'beforeExit'", function);
      case Op::kOnExit:
        return Listen(op, "'exit'", function);
      default:
        return Listen(op, "'uncaughtException'", function);
    }
  }

  std::string Listen(const Op& op, std::string_view event, const std::string& function) {
    const bool replaces = calls_[op.action_case()] > 1;
    return absl::StrCat("process", replaces ? absl::StrCat(".removeAllListeners(", event, ")") : "",
                        ".on(", event, ", ", function, ")");
  }

  std::string Microtask(const v1::Task& task, const std::string& function) {
    const auto found = callbacks_.find(task.callback());
    const bool throws = found != callbacks_.end() && Throws(found->second->operations());
    // Nothing else makes a throw an uncaught exception, so such a script keeps its need.
    if (has_queue_microtask_ && (dialect_.has_queue_microtask || throws)) {
      return absl::StrCat("queueMicrotask(", function, ")");
    }
    if (throws) {
      Note(Caveat::Kind::kDiffers,
           "this Node has no queueMicrotask, and a throw in a promise job is only a rejection");
    }
    return absl::StrCat("Promise.resolve().then(", function, ")");
  }

  std::string StartIo(const v1::Io& io, const std::string& function) {
    if (io.completed_by_client()) return Refuse("completed_by_client needs a hosted loop");
    if (io.latency_ms() > 0) {
      Note(Caveat::Kind::kExactOnlyInReplay, "real I/O does not keep to a declared latency");
    }
    if (io.kind() == v1::IO_KIND_PENDING) {
      helpers_.insert(script_helpers::kPendingError);
      Note(Caveat::Kind::kNodeOnly, "a bare pending callback needs Node's bindings");
      return absl::StrCat("pendingError(", function, ")");
    }
    if (io.kind() == v1::IO_KIND_SOCKET) {
      helpers_.insert(script_helpers::kSocketEvent);
      Note(Caveat::Kind::kFewerOrders, "the script's socket is always ready at the next poll");
      return absl::StrCat("socketEvent(", function, ")");
    }
    if (io.jobs() > 1) {
      helpers_.insert(script_helpers::kPoolJobs);
      return absl::StrCat("poolJobs(", io.jobs(), ", ", function, ")");
    }
    helpers_.insert(script_helpers::kFs);
    const bool reads = io.kind() == v1::IO_KIND_READ_FILE;
    reads_itself_ |= reads;
    return absl::StrCat(reads ? "fs.readFile" : "fs.stat", "(__filename, ", function, ")");
  }

  std::string Bind(const Op& op, const std::string& name, const std::string& call) {
    const Handle& handle = handles_[name];
    if (!handle.used || !(handle.timer || handle.immediate)) return call;
    // The I/O calls return undefined, which unbinds the name.
    std::string statement = absl::StrCat(Variable("h_", name), " = ", call);
    if (handle.IsMixed() && !op.has_start_io()) {
      absl::StrAppend(&statement, ", ", Variable("clear_", name), " = ",
                      op.has_set_immediate() ? "clearImmediate" : "clearTimeout");
    }
    return statement;
  }

  std::string OnHandle(std::string_view method, const std::string& name, bool surely_bound) {
    const Handle& handle = handles_[name];
    if (!handle.timer && !handle.immediate) return "";
    const std::string& variable = Variable("h_", name);
    std::vector<std::string> conditions;
    if (!surely_bound || handle.io) conditions.push_back(variable);
    std::string call;
    if (method != "cancel") {
      call = absl::StrCat(variable, ".", method);
      const bool may_lack = method == "refresh" ? handle.immediate || !has_all_handle_methods_
                                                : handle.immediate && !has_all_handle_methods_;
      if (may_lack) conditions.push_back(call);
      call += "()";
    } else if (handle.IsMixed()) {
      call = absl::StrCat(Variable("clear_", name), "(", variable, ")");
    } else {
      call = absl::StrCat(handle.timer ? "clearTimeout(" : "clearImmediate(", variable, ")");
    }
    if (conditions.empty()) return call;
    return absl::StrCat("if (", absl::StrJoin(conditions, " && "), ") ", call);
  }

  const v1::Program& program_;
  const Dialect dialect_;
  const bool has_queue_microtask_;
  const bool has_all_handle_methods_;

  std::map<std::string, const v1::Callback*> callbacks_;
  std::map<std::string, int> references_;
  std::map<std::string, Handle> handles_;
  std::map<Op::ActionCase, int> calls_;
  bool throws_ = false;

  std::map<std::string, std::string> names_;
  std::set<std::string> taken_names_;
  std::set<std::string> named_;
  std::deque<const v1::Callback*> unprinted_;
  std::set<std::string_view> helpers_;
  std::set<std::string> variables_;
  bool reads_itself_ = false;
  std::vector<Caveat> caveats_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<PrintedProgram> PrintProgram(const v1::Program& program, std::string_view profile,
                                            const Dialect& dialect) {
  return Printer(program, profile, dialect).Print();
}

}  // namespace tickwise::conformance
