# Reading JavaScript without running it.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:__subpackages__"])

cc_folder(
    name = "syntax",
    deps = [
        "@env//:absl",
        "@env//:tree_sitter_javascript",
    ],
)
