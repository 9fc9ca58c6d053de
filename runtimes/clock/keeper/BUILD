# The process that starts a run's command, and ends all that is left of it.

load("//runtimes/preload:embedded_binary.bzl", "embedded_binary")

embedded_binary(
    name = "files",
    srcs = ["keeper.cc"],
    out = "tickwise-keeper",
    function = "KeeperFiles",
    visibility = ["//runtimes/clock:__pkg__"],
    deps = ["//runtimes/clock:shared_clock"],
)
