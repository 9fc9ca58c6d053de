load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "program",
    deps = [
        "//engine/loop",
        "//engine/node",
        "//engine/world",
        "@env//:absl",
    ],
)
