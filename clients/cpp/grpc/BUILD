# The C++ client's connections.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//clients/cpp:__pkg__"])

cc_folder(
    name = "grpc",
    deps = [
        "//base",
        "//clients/cpp:calls",
        "@env//:absl",
        "@env//:grpc",
    ],
)
