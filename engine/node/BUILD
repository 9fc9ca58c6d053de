package(default_visibility = ["//engine:users"])

cc_library(
    name = "node",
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
    name = "node_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":node",
        "//engine/testing:program_builder",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
