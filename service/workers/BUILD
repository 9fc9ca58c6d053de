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

cc_library(
    name = "confinement",
    srcs = ["confinement.cc"],
    hdrs = ["confinement.h"],
    deps = ["@env//:absl"],
)

cc_library(
    name = "worker_runner",
    srcs = [
        "descriptor.h",
        "message_socket.cc",
        "message_socket.h",
        "protocol.cc",
        "protocol.h",
        "worker.cc",
        "worker.h",
        "worker_main.cc",
        "worker_main.h",
        "worker_pool.cc",
        "worker_pool.h",
        "worker_runner.cc",
        ":worker_proto",
    ],
    hdrs = ["worker_runner.h"],
    # See worker_main.cc.
    linkopts = ["-Wl,--wrap=main"],
    visibility = ["//service:__pkg__"],
    deps = [
        ":confinement",
        "//posix:spawn",
        "//proto:order_service",
        "//service:conversion",
        "//service:order_runner",
        "//service:process_memory",
        "@env//:absl",
        "@env//:protobuf",
    ],
    alwayslink = True,
)

cc_test(
    name = "workers_test",
    srcs = [
        "confinement_test.cc",
        "worker_runner_test.cc",
    ],
    deps = [
        ":confinement",
        ":worker_runner",
        "//proto:order_service",
        "//service:conversion",
        "//service:order_runner",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
