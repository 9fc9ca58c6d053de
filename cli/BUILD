# The binary and its commands.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//visibility:private"])

cc_folder(
    name = "commands",
    apart = ["command_line.cc"],
    exclude = ["main.cc"],
    deps = [
        "//base",
        "//cli/hunt",
        "//cli/view",
        "//clients/cpp:client",
        "//clients/cpp/files",
        "//conformance/programs",
        "//conformance/reports",
        "//conformance/runner",
        "//conformance/table",
        "//conformance/testees",
        "//engine/node:profile",
        "//proto:event",
        "//proto:order_service",
        "//runtimes",
        "//runtimes/hunt",
        "//runtimes/hunt/command",
        "//runtimes/sample",
        "//service:server",
        "@env//:absl",
        "@env//:cli11",
        "@env//:protobuf",
    ],
)

cc_binary(
    name = "tickwise",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [":commands"],
)
