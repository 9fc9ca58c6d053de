cc_test(
    name = "samples_test",
    srcs = ["samples_test.cc"],
    data = glob(["samples/*"]),
    deps = [
        "//engine/explore",
        "//engine/js/node",
        "//engine/loop",
        "//engine/node",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
