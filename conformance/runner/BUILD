# Choosing cases and testees, and running one on the other.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "runner",
    deps = [
        "//base",
        "//clients/cpp:calls",
        "//clients/cpp/files",
        "//conformance/programs",
        "//conformance/table",
        "//conformance/testees",
        "//engine/node:profile",
        "//runtimes",
        "//runtimes/chromium",
        "@env//:absl",
    ],
)
