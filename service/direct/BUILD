# OrderService for the local commands, with no transport at all.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//cli:__pkg__"])

cc_folder(
    name = "direct",
    deps = [
        "//base",
        "//proto:order_service",
        "//service:limits",
        "//service/convert",
        "//service/orders",
        "//service/workers",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
