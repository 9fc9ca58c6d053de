# A real headless Chromium as a runtime.

load("//tools:embed.bzl", "embedded_files")

embedded_files(
    name = "watcher",
    srcs = ["watcher.js"],
    function = "ChromiumWatcher",
)

cc_library(
    name = "page_server",
    srcs = ["page_server.cc"],
    hdrs = ["page_server.h"],
    deps = ["@env//:httplib"],
)

cc_library(
    name = "chromium",
    srcs = [
        "chromium.cc",
        "devtools.cc",
    ],
    hdrs = [
        "chromium.h",
        "devtools.h",
    ],
    visibility = ["//conformance:__subpackages__"],
    deps = [
        ":page_server",
        ":watcher",
        "//clients/runtime:scratch_folder",
        "//posix:spawn",
        "//proto:program",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
