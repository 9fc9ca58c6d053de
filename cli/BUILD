# The commands, and the two binaries that have them (see binary.h).

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//visibility:private"])

SERVE = glob(["serve_*"])

cc_folder(
    name = "commands",
    apart = [
        "command_line.cc",
        "config_file.cc",
    ],
    exclude = SERVE + [
        "grpc_binary.cc",
        "main.cc",
        "plain_binary.cc",
    ],
    deps = [
        "//base",
        "//cli/hunt",
        "//cli/view",
        "//clients/cpp:calls",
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
        "@env//:absl",
        "@env//:cli11",
        "@env//:protobuf",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [
        ":commands",
        "//base/version",
    ],
    alwayslink = True,
)

cc_binary(
    name = "tickwise",
    srcs = ["plain_binary.cc"],
    data = [":grpc/tickwise"],
    # For a quick start. Abseil has no static build. The loader searches the libraries in this order
    # for each symbol, so those with the most wanted ones come first.
    linkopts = [
        "-l:libprotobuf.a",
        "-l:libutf8_validity.a",
        "-l:libtree-sitter.a",
        "-lstdc++",
        "-lpthread",
        "-lc",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":main",
        "//service/direct",
    ],
)

cc_binary(
    name = "grpc/tickwise",
    srcs = SERVE + ["grpc_binary.cc"],
    deps = [
        ":main",
        "//base/version",
        "//clients/cpp:client",
        "//service:server",
    ],
)
