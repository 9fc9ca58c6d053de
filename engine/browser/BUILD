package(default_visibility = ["//engine:users"])

cc_library(
    name = "browser",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//engine/loop",
        "//engine/program",
        "//engine/world",
        "@env//:absl",
    ],
)

cc_test(
    name = "browser_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":browser",
        "//engine/explore",
        "//engine/testing:program_builder",
        "//engine/world",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
