package(default_visibility = ["//engine:users"])

cc_library(
    name = "explore",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//engine/loop",
        "//engine/world",
        "@env//:absl",
    ],
)

cc_test(
    name = "explore_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":explore",
        "//engine/program",
        "//engine/testing:program_builder",
        "//engine/world",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
