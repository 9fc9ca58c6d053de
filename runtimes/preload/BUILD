# The library that replay loads into a real Node.

load(":embedded_binary.bzl", "embedded_binary")

package(default_visibility = ["//runtimes:__subpackages__"])

cc_library(
    name = "plan",
    hdrs = ["plan.h"],
)

cc_library(
    name = "host",
    hdrs = ["host.h"],
)

embedded_binary(
    name = "files",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "host.h",
            "plan.h",
        ],
    ),
    out = "preload.so",
    files = [
        "mocha.cjs",
        "script_values.cjs",
        "start.cjs",
    ],
    function = "PreloadFiles",
    exports = "exports.lds",
    deps = [
        ":host",
        ":plan",
        "//engine/world",
    ],
)
