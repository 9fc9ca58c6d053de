# A script's files, and what is found or rewritten in their text.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "source",
    deps = [
        "//base",
        "//base/modules",
        "//base/syntax",
        "//engine/js/quickjs",
        "//engine/js/quickjs:bytecode",
        "//engine/loop",
        "//engine/world",
        "@env//:absl",
        "@env//:quickjs",
    ],
)
