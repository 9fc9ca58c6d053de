# What every layer may use: processes, files, text, status macros and embedded files.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:__subpackages__"])

cc_folder(
    name = "base",
    deps = [
        "@env//:absl",
        "@env//:pugixml",
        "@env//:utf8",
    ],
)
