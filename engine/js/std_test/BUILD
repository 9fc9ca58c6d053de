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

filegroup(
    name = "member_probes",
    srcs = glob(["members/*"]),
    visibility = ["//tests/generated_scripts:__pkg__"],
)

cc_test(
    name = "members_test",
    size = "large",
    srcs = ["members_test.cc"],
    data = [
        ":member_probes",
        "//engine/js:library_files",
    ],
    shard_count = 2,
    deps = [
        "//base",
        "//engine/js/node",
        "//engine/loop",
        "//engine/node",
        "//engine/world",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
