load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "world",
    # Replay on real Node reads witnesses.
    visibility = [
        "//:engine_users",
        "//runtimes:__subpackages__",
    ],
    deps = [
        "//base",
        "@env//:absl",
    ],
)
