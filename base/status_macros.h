// Passes a failure on to the caller. For any function that returns absl::Status or absl::StatusOr,
// on any thread. The names are short and global, so no public header may include this one.
#pragma once

#include <utility>

#include "absl/status/status.h"

// Returns `expression`, an absl::Status, unless it is OK.
#define RETURN_IF_ERROR(...)                                                 \
  do {                                                                       \
    if (absl::Status failure = (__VA_ARGS__); !failure.ok()) return failure; \
  } while (false)

// Moves the value of an absl::StatusOr into `target`, which may be a declaration, or returns its
// error. It is several statements, so an `if` around it needs braces.
#define ASSIGN_OR_RETURN(target, ...) TICKWISE_ASSIGN_AT(__COUNTER__, target, __VA_ARGS__)

// The step between expands __COUNTER__ before it is pasted into a name.
#define TICKWISE_ASSIGN_AT(number, ...) TICKWISE_ASSIGN(number, __VA_ARGS__)
#define TICKWISE_ASSIGN(number, target, ...)                  \
  auto result_##number = (__VA_ARGS__);                       \
  if (!result_##number.ok()) return result_##number.status(); \
  target = *std::move(result_##number)
