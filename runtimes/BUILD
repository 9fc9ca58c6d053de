# Starting real JavaScript runtimes, and steering a real Node.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

cc_folder(
    name = "runtimes",
    deps = [
        "//base",
        "//engine/node:profile",
        "//engine/world",
        "//runtimes/preload:files",
        "//runtimes/preload:plan",
        "//runtimes/preload_folder",
        "@env//:absl",
    ],
)
