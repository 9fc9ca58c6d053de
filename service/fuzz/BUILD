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
        "//clients/files:file",
        "//clients/files:message_file",
        "//conformance/table:table_reader",
        "//conformance/table:table_writer",
        "//engine/world",
        "//service:conversion",
        "//service:loops",
        "//service:order_runner",
        "//service/tests:random_program",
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
        "//clients/files:file",
        "@env//:gtest_main",
    ],
)
