cc_library(
    name = "client",
    srcs = [
        "client.cc",
        "private_server.cc",
        "private_server.h",
    ],
    hdrs = [
        "client.h",
        "output.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//posix:spawn",
        "//proto:loop_service",
        "//proto:loop_service_grpc",
        "//proto:order_service",
        "//proto:order_service_grpc",
        "@env//:absl",
        "@env//:grpc",
    ],
)
