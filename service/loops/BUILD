# LoopService without gRPC.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "loops",
    deps = ["//engine/hosted", "//engine/loop", "//proto:event", "//proto:loop_service", "//service/convert", "//service:limits", "@env//:absl", "@env//:protobuf"],
)
