# Reading programs and scripts as users saved them.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:client_users"])

cc_folder(
    name = "files",
    deps = [
        "//base",
        "//base/modules",
        "//base/syntax",
        "//proto:program",
        "@env//:absl",
        "@env//:json",
        "@env//:protobuf",
        "@env//:re2",
        "@env//:yaml_cpp",
    ],
)
