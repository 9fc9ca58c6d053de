# OrderService without gRPC.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "orders",
    deps = [
        "//base",
        "//engine/explore",
        "//engine/loop",
        "//proto:order_service",
        "//service:limits",
        "//service/convert",
        "@env//:absl",
    ],
)
