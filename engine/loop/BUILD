package(default_visibility = ["//engine:users"])

cc_library(
    name = "loop",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//engine/world",
        "@env//:absl",
    ],
)
