# A script on Node's loop.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "node",
    deps = [
        "//base",
        "//base/modules",
        "//engine/explore",
        "//engine/js",
        "//engine/js/quickjs",
        "//engine/js/source",
        "//engine/loop",
        "//engine/node",
        "@env//:absl",
        "@env//:quickjs",
    ],
)
