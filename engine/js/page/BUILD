# A script on the browser's loop.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "page",
    test_deps = ["//engine/explore"],
    deps = [
        "//base",
        "//engine/browser",
        "//engine/js",
        "//engine/js/quickjs",
        "//engine/js/source",
        "//engine/loop",
        "@env//:absl",
        "@env//:quickjs",
    ],
)
