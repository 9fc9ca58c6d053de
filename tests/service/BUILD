load("//base:folder.bzl", "cc_unit_test")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "random_program",
    srcs = ["random_program.cc"],
    hdrs = ["random_program.h"],
    deps = [
        "//proto:program",
        "@env//:absl",
    ],
)

cc_library(
    name = "server_fixture",
    hdrs = ["server_fixture.h"],
    deps = [
        "//clients/cpp:client",
        "//service:server",
        "@env//:absl",
        "@env//:gtest",
    ],
)

genrule(
    name = "certificates",
    outs = [name + suffix for name in [
        "blue",
        "ca",
        "red",
        "renewed",
        "server",
        "stranger",
    ] for suffix in [
        ".pem",
        ".key.pem",
    ]],
    cmd = "$(execpath make_certificates.sh) $(execpath @env//:bin/openssl) $(RULEDIR)",
    tools = [
        "make_certificates.sh",
        "@env//:bin/openssl",
    ],
)

cc_unit_test(
    name = "service_test",
    srcs = glob(["*_test.cc"]),
    data = [":certificates"],
    deps = [
        ":random_program",
        ":server_fixture",
        "//base",
        "//clients/cpp:client",
        "//proto:loop_service_grpc",
        "//service/convert",
        "//service/loops",
        "//service/server",
        "@env//:absl",
        "@env//:grpc",
        "@env//:gtest_main",
    ],
)
