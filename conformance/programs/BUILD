# Programs as data: printing them as JavaScript, making random ones, and shrinking them.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "programs",
    deps = [
        "//base",
        "//proto:program",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
