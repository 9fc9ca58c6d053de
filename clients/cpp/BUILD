load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:client_users"])

# What users link.
cc_library(
    name = "client",
    hdrs = ["client.h"],
    deps = [
        ":calls",
        "//clients/cpp/grpc",
        "//proto:loop_service_grpc",
        "//proto:order_service_grpc",
    ],
)

# All of Client but the two ways to make one that need gRPC.
cc_folder(
    name = "calls",
    deps = [
        "//base",
        "//proto:event",
        "//proto:loop_service",
        "//proto:order_service",
        "@env//:absl",
    ],
)
