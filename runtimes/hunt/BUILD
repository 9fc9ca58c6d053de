# The search for flaky tests. It starts no process: `command/` does that for it.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

cc_library(
    name = "findings",
    hdrs = ["findings.h"],
)

cc_folder(
    name = "hunt",
    exclude = [
        "fake_runner.h",
        "findings.h",
    ],
    test_deps = [":fake_runner"],
    deps = [
        ":findings",
        "//base",
        "@env//:absl",
    ],
)

cc_library(
    name = "fake_runner",
    testonly = True,
    hdrs = ["fake_runner.h"],
    deps = [
        ":hunt",
        "@env//:absl",
    ],
)
