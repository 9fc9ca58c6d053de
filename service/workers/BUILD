# Confined processes that run scripts.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:service_users"])

cc_folder(
    name = "workers",
    generated = [":worker_proto"],
    # See worker_main.cc.
    linkopts = ["-Wl,--wrap=main"],
    deps = [
        "//base",
        "//service/convert",
        "//service/orders",
        "@env//:absl",
        "@env//:protobuf",
        "@env//:seccomp",
    ],
    alwayslink = True,
)

genrule(
    name = "worker_proto",
    srcs = ["worker.proto"],
    outs = [
        "worker.pb.cc",
        "worker.pb.h",
    ],
    cmd = "$(execpath @env//:bin/protoc) -I. --cpp_out=lite:$(GENDIR) $<",
    tools = ["@env//:bin/protoc"],
)
