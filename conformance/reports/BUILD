# The report formats.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "reports",
    deps = [
        "//base",
        "//conformance/runner",
        "@env//:absl",
    ],
)
