# The transport: who may call, how much at once, and the count of it.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "server",
    apart = ["metrics_endpoint.cc"],
    # OpenSSL, which gRPC loads anyway.
    linkopts = [
        "-lssl",
        "-lcrypto",
    ],
    deps = [
        "//base",
        "//proto:loop_service_grpc",
        "//proto:order_service_grpc",
        "//service:limits",
        "//service:server_header",
        "//service/convert",
        "//service/loops",
        "//service/orders",
        "//service/scenarios",
        "//service/server/wire:health",
        "//service/server/wire:status",
        "//service/workers",
        "@env//:absl",
        "@env//:grpc",
        "@env//:grpc_reflection",
        "@env//:httplib",
        "@env//:prometheus",
        "@env//:protobuf",
    ],
)
