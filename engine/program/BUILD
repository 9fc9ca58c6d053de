package(default_visibility = ["//engine:users"])

cc_library(
    name = "program",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//engine/loop",
        "//engine/node",
        "//engine/world",
        "@env//:absl",
    ],
)
