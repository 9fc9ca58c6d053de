package(default_visibility = ["//service:__subpackages__"])

cc_library(
    name = "limits",
    hdrs = ["limits.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "process_memory",
    srcs = ["process_memory.cc"],
    hdrs = ["process_memory.h"],
    deps = ["@env//:absl"],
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
    deps = [
        ":limits",
        "//engine/browser",
        "//engine/hosted:batch",
        "//engine/js:page_subject",
        "//engine/js:script",
        "//engine/js:script_subject",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//proto:event",
        "//proto:order_service",
        "//proto:program",
        "@env//:absl",
        "@env//:utf8",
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

# LoopService without gRPC.
cc_library(
    name = "loops",
    srcs = [
        "attach_stream.cc",
        "event_log.cc",
        "executor.cc",
        "goal_reader.cc",
        "loop_calls.cc",
        "loop_registry.cc",
        "loop_session.cc",
        "loop_streams.cc",
    ],
    hdrs = [
        "caller.h",
        "event_log.h",
        "executor.h",
        "goal_reader.h",
        "loop_calls.h",
        "loop_memory.h",
        "loop_registry.h",
        "loop_session.h",
        "loop_streams.h",
        "recent_requests.h",
    ],
    deps = [
        ":conversion",
        ":limits",
        "//engine/hosted",
        "//engine/loop",
        "//proto:loop_service",
        "@env//:absl",
    ],
)

# Who may call, how much at once, and the count of it.
cc_library(
    name = "operation",
    srcs = [
        "admission.cc",
        "listen_address.cc",
        "metrics.cc",
        "tokens.cc",
    ],
    hdrs = [
        "admission.h",
        "listen_address.h",
        "metrics.h",
        "tokens.h",
    ],
    deps = [
        ":conversion",
        ":limits",
        ":process_memory",
        "@env//:absl",
        "@env//:prometheus",
    ],
)

cc_library(
    name = "server",
    srcs = [
        "call_gate.cc",
        "call_gate.h",
        "grpc_loop_service.cc",
        "grpc_order_service.cc",
        "grpc_services.h",
        "server.cc",
        "stream_reactor.h",
    ],
    hdrs = ["server.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":conversion",
        ":limits",
        ":loops",
        ":operation",
        ":order_runner",
        "//proto:loop_service_grpc",
        "//proto:order_service_grpc",
        "//service/wire:health",
        "//service/wire:status",
        "//service/workers:worker_runner",
        "@env//:absl",
        "@env//:grpc",
        "@env//:grpc_reflection",
    ],
)
