load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:client_users"])

cc_folder(
    name = "client",
    deps = [
        "//base",
        "//proto:event",
        "//proto:loop_service",
        "//proto:loop_service_grpc",
        "//proto:order_service",
        "//proto:order_service_grpc",
        "@env//:absl",
        "@env//:grpc",
    ],
)
