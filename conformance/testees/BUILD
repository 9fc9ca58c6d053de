# What can be tested: a server, a runtime, or the tables themselves.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "testees",
    deps = [
        "//base",
        "//clients/cpp:calls",
        "//clients/cpp/files",
        "//conformance/needs",
        "//conformance/programs",
        "//conformance/table",
        "//engine/node:profile",
        "//proto:loop_service",
        "//proto:order_service",
        "//proto:program",
        "//runtimes",
        "//runtimes/chromium",
        "//runtimes/hunt",
        "//runtimes/hunt/command",
        "@env//:absl",
    ],
)
