load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//runtimes:__subpackages__"])

cc_folder(
    name = "preload_folder",
    deps = [
        "//base",
        "@env//:absl",
    ],
)
