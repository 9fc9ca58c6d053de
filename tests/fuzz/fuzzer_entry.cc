// libFuzzer's entry. One binary serves all targets, and TICKWISE_FUZZ_TARGET picks one.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "absl/log/check.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tickwise::tests::kFuzzTargets;
  static const char* const name = std::getenv("TICKWISE_FUZZ_TARGET");
  CHECK(name != nullptr);
  const auto* target = std::ranges::find(kFuzzTargets, name, &tickwise::tests::FuzzTarget::name);
  CHECK(target != kFuzzTargets.end()) << "there is no target " << name;
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
