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
