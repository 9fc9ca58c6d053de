load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "node",
    test_deps = ["//engine/testing:program_builder"],
    deps = [
        "//engine/loop",
        "//engine/loop:huge_pages",
        "//engine/world",
        "@env//:absl",
    ],
)
