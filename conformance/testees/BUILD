# What can be tested: a server, a runtime, or the tables themselves.

package(default_visibility = [
    "//bench:__subpackages__",
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
])

cc_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        ":mismatch",
        ":model",
        ":runtime",
        ":testee",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "hosted_run",
    srcs = ["hosted_run.cc"],
    hdrs = ["hosted_run.h"],
    deps = [
        "//clients/cpp:client",
        "//conformance/programs:operations",
        "//proto:loop_service",
        "//proto:program",
        "@env//:absl",
    ],
)

cc_library(
    name = "mismatch",
    srcs = ["mismatch.cc"],
    hdrs = ["mismatch.h"],
    deps = [
        "//clients/cli:presentation",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    deps = [
        ":mismatch",
        ":testee",
        "//clients/cpp:client",
        "//clients/files:subject_file",
        "//conformance/table",
        "//proto:order_service",
        "@env//:absl",
    ],
)

cc_library(
    name = "runtime",
    srcs = ["runtime.cc"],
    hdrs = ["runtime.h"],
    deps = [
        "//clients/replay:controlled_node",
        "//clients/runtime:runtime_info",
        "//clients/runtime:scratch_folder",
        "//clients/runtime:subprocess",
        "//conformance/chromium",
        "//conformance/programs:program_printer",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "runtime_testee",
    srcs = ["runtime_testee.cc"],
    hdrs = ["runtime_testee.h"],
    deps = [
        ":mismatch",
        ":model",
        ":runtime",
        ":testee",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "service_testee",
    srcs = ["service_testee.cc"],
    hdrs = ["service_testee.h"],
    deps = [
        ":hosted_run",
        ":mismatch",
        ":model",
        ":testee",
        "//clients/cli:presentation",
        "//clients/cpp:client",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "testee",
    hdrs = ["testee.h"],
    deps = ["//conformance/table"],
)
