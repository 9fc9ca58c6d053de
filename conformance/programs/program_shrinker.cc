#include "conformance/programs/program_shrinker.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "conformance/programs/operations.h"

namespace tickwise::conformance {
namespace {

// Body 0 is the main script, and the callbacks follow.
Operations& BodyAt(v1::Program& program, int body) {
  return body == 0 ? *program.mutable_main()
                   : *program.mutable_callbacks(body - 1)->mutable_operations();
}

const v1::Callback* CallbackOf(const v1::Program& program, const v1::Operation& op) {
  const std::optional<Scheduled> scheduled = ScheduledBy(op);
  if (!scheduled || !scheduled->callback) return nullptr;
  const auto found =
      std::ranges::find(program.callbacks(), *scheduled->callback, &v1::Callback::label);
  return found == program.callbacks().end() ? nullptr : &*found;
}

v1::Program WithoutUnreachable(const v1::Program& program) {
  std::set<const v1::Callback*> reached;
  for (std::vector<const Operations*> open = {&program.main()}; !open.empty();) {
    const Operations& operations = *open.back();
    open.pop_back();
    for (const v1::Operation& op : operations) {
      const v1::Callback* callback = CallbackOf(program, op);
      if (callback != nullptr && reached.insert(callback).second) {
        open.push_back(&callback->operations());
      }
    }
  }
  v1::Program result = program;
  result.clear_callbacks();
  for (const v1::Callback& callback : program.callbacks()) {
    if (reached.contains(&callback)) *result.add_callbacks() = callback;
  }
  return result;
}

// Every step lowers it, so shrinking ends.
int Weight(const v1::Program& program) {
  int weight = 0;
  const auto add = [&](const Operations& operations) {
    for (const v1::Operation& op : operations) weight += IsPlain(op) ? 2 : 3;
  };
  add(program.main());
  for (const v1::Callback& callback : program.callbacks()) add(callback.operations());
  return weight;
}

v1::Program Replace(v1::Program program, int body, int index, const Operations& replacement) {
  Operations& operations = BodyAt(program, body);
  Operations result(operations.begin(), operations.begin() + index);
  result.MergeFrom(replacement);
  result.Add(operations.begin() + index + 1, operations.end());
  operations = std::move(result);
  return WithoutUnreachable(program);
}

std::vector<Operations> Replacements(const v1::Program& program, const v1::Operation& op) {
  std::vector<Operations> replacements(1);
  if (const v1::Callback* callback = CallbackOf(program, op)) {
    replacements.push_back(callback->operations());
  }
  if (!IsPlain(op)) {
    v1::Operation& plain = *replacements.emplace_back().Add();
    plain = op;
    plain.clear_repeat();
    plain.clear_first_run();
    plain.clear_last_run();
  }
  return replacements;
}

}  // namespace

v1::Program ShrinkProgram(v1::Program program,
                          absl::FunctionRef<bool(const v1::Program&)> still_fails) {
  const auto step_at = [&](int body, int index) {
    for (const Operations& replacement : Replacements(program, BodyAt(program, body)[index])) {
      v1::Program candidate = Replace(program, body, index, replacement);
      if (Weight(candidate) < Weight(program) && still_fails(candidate)) {
        program = std::move(candidate);
        return true;
      }
    }
    return false;
  };
  for (int before = Weight(program) + 1; Weight(program) < before;) {
    before = Weight(program);
    for (int body = 0; body <= program.callbacks_size(); ++body) {
      for (int index = 0;
           body <= program.callbacks_size() && index < BodyAt(program, body).size();) {
        if (!step_at(body, index)) ++index;
      }
    }
  }
  return program;
}

}  // namespace tickwise::conformance
