# What `tickwise hunt` reads and writes: the list of known flaky tests, and the reports.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//cli:__pkg__"])

cc_folder(
    name = "hunt",
    exclude = ["known_flaky_test.cc"],
    test_deps = [
        "@env//:json",
        "@env//:pugixml",
    ],
    deps = [
        "//base",
        "//runtimes/hunt:findings",
        "@env//:absl",
    ],
)

cc_test(
    name = "known_flaky_test",
    srcs = ["known_flaky_test.cc"],
    data = ["testdata/known-flaky-v1.txt"],
    deps = [
        ":hunt",
        "//base",
        "@env//:gtest_main",
    ],
)
