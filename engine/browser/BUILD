load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "browser",
    test_deps = [
        "//engine/explore",
        "//engine/testing:program_builder",
    ],
    deps = [
        "//engine/loop",
        "//engine/program",
        "//engine/world",
        "@env//:absl",
    ],
)
