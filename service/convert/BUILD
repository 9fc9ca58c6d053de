# Between the API's messages and the engine's structs.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "convert",
    deps = [
        "//base",
        "//engine/browser",
        "//engine/hosted",
        "//engine/js/node",
        "//engine/js/page",
        "//engine/js/source",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//proto:event",
        "//proto:order_service",
        "//proto:program",
        "//service:limits",
        "@env//:absl",
    ],
)
