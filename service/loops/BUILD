# LoopService without gRPC.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "loops",
    deps = [
        "//base",
        "//engine/browser",
        "//engine/hosted",
        "//engine/loop",
        "//engine/node",
        "//engine/world",
        "//proto:event",
        "//proto:loop_service",
        "//service:limits",
        "//service/convert",
        "@env//:absl",
        "@env//:protobuf",
    ],
)
