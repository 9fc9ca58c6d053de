# Starting real JavaScript runtimes, for replay and for the conformance harness.

package(default_visibility = [
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
])

cc_library(
    name = "subprocess",
    srcs = ["subprocess.cc"],
    hdrs = ["subprocess.h"],
    deps = [
        "//posix:spawn",
        "@env//:absl",
    ],
)

cc_library(
    name = "scratch_folder",
    srcs = ["scratch_folder.cc"],
    hdrs = ["scratch_folder.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "runtime_info",
    srcs = ["runtime_info.cc"],
    hdrs = ["runtime_info.h"],
    deps = [
        ":scratch_folder",
        ":subprocess",
        "@env//:absl",
    ],
)

cc_test(
    name = "runtime_test",
    size = "small",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":runtime_info",
        ":scratch_folder",
        ":subprocess",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
