load(":codegen.bzl", "cc_proto")

# C++ includes the messages as "tickwise/v1/program.pb.h".
package(default_visibility = ["//:proto_users"])

filegroup(
    name = "sources",
    srcs = glob(["tickwise/v1/*.proto"]),
)

cc_proto(
    name = "program",
    src = "tickwise/v1/program.proto",
)

cc_proto(
    name = "event",
    src = "tickwise/v1/event.proto",
)

cc_proto(
    name = "order_service",
    src = "tickwise/v1/order_service.proto",
    grpc = True,
    imports = [
        "tickwise/v1/event.proto",
        "tickwise/v1/program.proto",
    ],
    deps = [
        ":event",
        ":program",
    ],
)

cc_proto(
    name = "loop_service",
    src = "tickwise/v1/loop_service.proto",
    grpc = True,
    imports = [
        "tickwise/v1/event.proto",
        "tickwise/v1/order_service.proto",
        "tickwise/v1/program.proto",
    ],
    deps = [
        ":event",
        ":order_service",
        ":program",
    ],
)
