cc_library(
    name = "memory",
    hdrs = ["memory.h"],
)

cc_binary(
    name = "engine_benchmark",
    srcs = ["engine_benchmark.cc"],
    deps = [
        ":memory",
        "//engine/program",
        "//engine/testing:program_builder",
        "@env//:absl",
        "@env//:benchmark_main",
    ],
)

cc_binary(
    name = "service_benchmark",
    srcs = [
        "empty_service.cc",
        "empty_service.h",
        "service_benchmark.cc",
    ],
    deps = [
        ":memory",
        "//base",
        "//clients/cpp:client",
        "//conformance/table",
        "//proto:loop_service_grpc",
        "//service:server",
        "@env//:absl",
        "@env//:benchmark_main",
        "@env//:grpc",
    ],
)
