cc_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = [
        "client.h",
        "output.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//proto:loop_service",
        "//proto:loop_service_grpc",
        "//proto:order_service",
        "//proto:order_service_grpc",
        "@env//:absl",
        "@env//:grpc",
    ],
)
