# A real headless Chromium as a runtime.

load("//base:embed.bzl", "embedded_files")
load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

cc_folder(
    name = "chromium",
    deps = [
        ":watcher",
        "//base",
        "//proto:program",
        "@env//:absl",
        "@env//:httplib",
        "@env//:protobuf",
    ],
)

embedded_files(
    name = "watcher",
    srcs = ["watcher.js"],
    function = "ChromiumWatcher",
)
