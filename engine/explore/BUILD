load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "explore",
    test_deps = [
        "//engine/program",
        "//engine/testing:enumeration",
        "//engine/testing:program_builder",
    ],
    deps = [
        "//base",
        "//engine/loop",
        "//engine/world",
        "@env//:absl",
    ],
)
