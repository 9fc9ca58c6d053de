package(default_visibility = ["//engine:users"])

cc_library(
    name = "world",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    # Replay on real Node reads witnesses.
    visibility = [
        "//clients/replay:__subpackages__",
        "//engine:users",
    ],
    deps = ["@env//:absl"],
)

cc_test(
    name = "world_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":world",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
