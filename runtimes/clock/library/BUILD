# The library that every process of a run loads. In a Node, it replaces the clocks and the waits.

load("//runtimes/preload:embedded_binary.bzl", "embedded_binary")

embedded_binary(
    name = "files",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    out = "clock.so",
    function = "ClockLibraryFiles",
    visibility = ["//runtimes/clock:__pkg__"],
    exports = "exports.lds",
    deps = [
        "//runtimes/clock:shared_clock",
        "//runtimes/preload:host",
    ],
)
