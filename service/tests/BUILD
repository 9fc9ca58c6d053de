package(
    default_testonly = True,
    default_visibility = ["//service:__subpackages__"],
)

cc_library(
    name = "random_program",
    srcs = ["random_program.cc"],
    hdrs = ["random_program.h"],
    deps = [
        "//proto:program",
        "@env//:absl",
    ],
)

cc_test(
    name = "service_test",
    srcs = glob(["*_test.cc"]) + ["server_fixture.h"],
    deps = [
        ":random_program",
        "//clients/cpp:client",
        "//proto:loop_service_grpc",
        "//service:conversion",
        "//service:server",
        "@env//:absl",
        "@env//:grpc",
        "@env//:gtest_main",
    ],
)
