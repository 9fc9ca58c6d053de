# Tests of the real binary, as a process.
package(default_testonly = True)

cc_library(
    name = "child_process",
    srcs = ["child_process.cc"],
    hdrs = ["child_process.h"],
    deps = [
        "//base",
        "@env//:absl",
    ],
)

cc_test(
    name = "serve_test",
    srcs = ["serve_test.cc"],
    data = [
        "//cli:tickwise",
        "//docs:api.md",
        "@env//:bin/grpcurl",
        "@env//:bin/python3",
    ],
    deps = [
        ":child_process",
        "//tests/service:server_fixture",
        "@env//:gtest_main",
    ],
)

cc_library(
    name = "event_order",
    srcs = ["event_order.cc"],
    hdrs = ["event_order.h"],
    deps = [
        "//proto:event",
        "@env//:absl",
    ],
)

cc_test(
    name = "event_order_test",
    srcs = ["event_order_test.cc"],
    deps = [
        ":event_order",
        "@env//:gtest_main",
    ],
)

cc_binary(
    name = "soak",
    srcs = [
        "hostile_team.cc",
        "hostile_team.h",
        "soak.cc",
        "tracked_loop.cc",
        "tracked_loop.h",
    ],
    data = ["//cli:tickwise"],
    visibility = ["//service/soak:__pkg__"],
    deps = [
        ":child_process",
        ":event_order",
        "//base",
        "//clients/cpp:client",
        "//service/convert",
        "@env//:absl",
    ],
)

sh_test(
    name = "short_soak_test",
    srcs = [":soak"],
    args = [
        "--clients=6",
        "--loops=300",
        "--seconds=4",
    ],
)
