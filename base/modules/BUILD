# Finding the file that `require` or `import` means.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:__subpackages__"])

cc_folder(
    name = "modules",
    deps = [
        "//base",
        "@env//:absl",
        "@env//:json",
    ],
)
