cc_library(
    name = "main",
    srcs = [
        "comparison.cc",
        "comparison.h",
        "main.cc",
    ],
    deps = [
        "//base",
        "//clients/cpp:client",
        "//conformance/programs",
        "//proto:program",
        "//runtimes",
        "//service:server",
        "@env//:absl",
    ],
    # The workers' wrapper of main comes later on the linker's command line.
    alwayslink = True,
)

cc_binary(
    name = "differential",
    visibility = ["//clients/replay/differential:__pkg__"],
    deps = [":main"],
)

cc_test(
    name = "differential_test",
    size = "large",
    args = [
        "--programs=5",
        "--samples=3",
    ],
    deps = [":main"],
)
