# One virtual clock for a tree of processes (docs/clock.md).

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

exports_files(["control.cjs"])

cc_library(
    name = "shared_clock",
    hdrs = ["shared_clock.h"],
    visibility = [":__subpackages__"],
)

cc_folder(
    name = "clocked_run",
    exclude = ["shared_clock.h"],
    deps = [
        ":shared_clock",
        "//base",
        "//runtimes/clock/keeper:files",
        "//runtimes/clock/library:files",
        "//runtimes/preload_folder",
        "@env//:absl",
    ],
)
