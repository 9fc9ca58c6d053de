# Choosing cases and testees, and running one on the other.

package(default_visibility = [
    "//bench:__subpackages__",
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
])

cc_library(
    name = "generated",
    srcs = ["generated.cc"],
    hdrs = ["generated.h"],
    deps = [
        "//clients/cli:presentation",
        "//conformance/programs:program_generator",
        "//conformance/programs:program_printer",
        "//conformance/programs:program_shrinker",
        "//conformance/table",
        "//conformance/testees:mismatch",
        "//conformance/testees:model",
        "//conformance/testees:testee",
        "@env//:absl",
    ],
)

cc_library(
    name = "known_failing",
    srcs = ["known_failing.cc"],
    hdrs = ["known_failing.h"],
    deps = [
        ":report",
        "//clients/files:file",
        "//conformance/table",
        "@env//:absl",
    ],
)

cc_library(
    name = "lineup",
    srcs = ["lineup.cc"],
    hdrs = ["lineup.h"],
    deps = [
        "//clients/cpp:client",
        "//clients/runtime:runtime_info",
        "//conformance/chromium",
        "//conformance/testees:model",
        "//conformance/testees:runtime",
        "@env//:absl",
    ],
)

cc_library(
    name = "recorder",
    srcs = ["recorder.cc"],
    hdrs = ["recorder.h"],
    deps = [
        ":lineup",
        ":runner",
        "//clients/files:file",
        "//clients/files:subject_file",
        "//conformance/table",
        "//conformance/table:table_reader",
        "//conformance/testees:evidence",
        "@env//:absl",
    ],
)

cc_library(
    name = "report",
    hdrs = ["report.h"],
    deps = [
        "//conformance/testees:testee",
        "@env//:absl",
    ],
)

cc_library(
    name = "runner",
    srcs = ["runner.cc"],
    hdrs = ["runner.h"],
    deps = [
        ":report",
        "//conformance/table",
        "//conformance/testees:testee",
        "@env//:absl",
    ],
)

cc_library(
    name = "selection",
    srcs = ["selection.cc"],
    hdrs = ["selection.h"],
    deps = [
        "//clients/files:file",
        "//conformance/table",
        "@env//:absl",
    ],
)
