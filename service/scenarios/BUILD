# ExploreLoop without gRPC.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "scenarios",
    deps = [
        "//base",
        "//engine/explore",
        "//engine/hosted",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//proto:loop_service",
        "//service/convert",
        "//service/loops",
        "//service/orders",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
