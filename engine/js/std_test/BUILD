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

sh_test(
    name = "import_circles_test",
    srcs = ["import_circles_test.sh"],
    data = ["//engine/js:library_files"],
)
