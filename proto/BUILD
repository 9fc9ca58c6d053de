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

[cc_proto(
    name = service,
    src = "tickwise/v1/%s.proto" % service,
    grpc = True,
    imports = [
        "tickwise/v1/event.proto",
        "tickwise/v1/program.proto",
    ],
    deps = [
        ":event",
        ":program",
    ],
) for service in [
    "loop_service",
    "order_service",
]]
