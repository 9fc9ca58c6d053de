package(default_testonly = True)

cc_library(
    name = "targets",
    srcs = [
        "calls_target.cc",
        "fuzzer_entry.cc",
        "parser_targets.cc",
    ],
    hdrs = ["targets.h"],
    deps = [
        "//base",
        "//clients/cpp/files",
        "//conformance/table",
        "//engine/world",
        "//service/convert",
        "//service/loops",
        "//service/orders",
        "//tests/service:random_program",
        "@env//:absl",
        "@env//:protobuf",
    ],
)

# Needs --config=asan. The script `run` builds and starts it.
cc_binary(
    name = "fuzzer",
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":targets"],
)

cc_test(
    name = "targets_test",
    srcs = ["targets_test.cc"],
    data = glob(["corpus/*/*"]),
    deps = [
        ":targets",
        "//base",
        "@env//:gtest_main",
    ],
)
