load("//proto:codegen.bzl", "cc_proto")

package(default_visibility = ["//service:__subpackages__"])

cc_proto(
    name = "health",
    src = "grpc/health/v1/health.proto",
)

cc_proto(
    name = "status",
    src = "google/rpc/status.proto",
)
