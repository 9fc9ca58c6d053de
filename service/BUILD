package(default_visibility = ["//service:__subpackages__"])

cc_library(
    name = "limits",
    hdrs = ["limits.h"],
    visibility = ["//visibility:public"],
)

# Between the API's messages and the engine's structs.
cc_library(
    name = "conversion",
    srcs = [
        "errors.cc",
        "event_recorder.cc",
        "program_reader.cc",
        "subject_reader.cc",
        "text.cc",
    ],
    hdrs = [
        "errors.h",
        "event_recorder.h",
        "program_reader.h",
        "subject_reader.h",
        "text.h",
    ],
    linkopts = ["-lutf8_validity"],
    deps = [
        ":limits",
        "//engine/hosted:batch",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//proto:event",
        "//proto:order_service",
        "//proto:program",
        "@env//:absl",
    ],
)

cc_library(
    name = "order_runner",
    srcs = [
        "call_timer.cc",
        "order_run.cc",
        "order_search.cc",
    ],
    hdrs = [
        "call_timer.h",
        "order_runner.h",
    ],
    deps = [
        ":conversion",
        ":limits",
        "//engine/explore",
        "//engine/loop",
        "//proto:order_service",
        "@env//:absl",
    ],
)
