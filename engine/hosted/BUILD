load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "hosted",
    deps = [
        "//base",
        "//engine/browser",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//engine/world",
        "@env//:absl",
    ],
)
