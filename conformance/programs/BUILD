# Programs as data: printing them as JavaScript, making random ones, and shrinking them.

package(default_visibility = [
    "//bench:__subpackages__",
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
])

cc_library(
    name = "operations",
    srcs = ["operations.cc"],
    hdrs = ["operations.h"],
    deps = [
        "//proto:program",
        "@env//:protobuf",
    ],
)

cc_library(
    name = "program_printer",
    srcs = [
        "program_printer.cc",
        "script_helpers.h",
    ],
    hdrs = ["program_printer.h"],
    deps = [
        ":operations",
        "//proto:program",
        "@env//:absl",
    ],
)

cc_library(
    name = "program_generator",
    srcs = ["program_generator.cc"],
    hdrs = ["program_generator.h"],
    deps = [
        ":operations",
        "//proto:program",
        "@env//:absl",
    ],
)

cc_library(
    name = "program_shrinker",
    srcs = ["program_shrinker.cc"],
    hdrs = ["program_shrinker.h"],
    deps = [
        ":operations",
        "//proto:program",
        "@env//:absl",
    ],
)

cc_test(
    name = "programs_test",
    size = "small",
    srcs = ["programs_test.cc"],
    deps = [
        ":program_generator",
        ":program_printer",
        ":program_shrinker",
        "//proto:program",
        "@env//:absl",
        "@env//:gtest_main",
        "@env//:protobuf",
    ],
)
