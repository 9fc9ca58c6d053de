cc_library(
    name = "command",
    hdrs = [
        "command.h",
        "commands.h",
    ],
    deps = ["@env//:absl"],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        ":command",
        "@env//:absl",
        "@env//:cli11",
    ],
)

cc_library(
    name = "connection",
    srcs = ["connection.cc"],
    hdrs = ["connection.h"],
    deps = [
        ":command",
        "//clients/cpp:client",
        "//clients/files:file",
        "//service:server",
        "@env//:absl",
    ],
)

cc_library(
    name = "order_commands",
    srcs = [
        "check_command.cc",
        "chrome_trace.cc",
        "chrome_trace.h",
        "diff_command.cc",
        "explore_command.cc",
        "presentation.cc",
        "presentation.h",
        "profiles_command.cc",
        "replay_command.cc",
        "run_command.cc",
        "run_printer.cc",
        "run_printer.h",
        "subject_command.cc",
        "subject_command.h",
        "timeline_data.cc",
        "timeline_data.h",
        "view_command.cc",
    ],
    deps = [
        ":command",
        ":connection",
        "//clients/cpp:client",
        "//clients/files:file",
        "//clients/files:json",
        "//clients/files:subject_file",
        "//clients/web:timeline_page",
        "//clients/replay:controlled_node",
        "//clients/runtime:runtime_info",
        "//clients/runtime:scratch_folder",
        "//conformance/programs:program_printer",
        "//proto:event",
        "//proto:order_service",
        "@env//:absl",
        "@env//:protobuf",
    ],
)

cc_library(
    name = "serve_command",
    srcs = ["serve_command.cc"],
    deps = [
        ":command",
        "//service:server",
        "@env//:absl",
    ],
)

cc_binary(
    name = "tickwise",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        ":command_line",
        ":order_commands",
        ":serve_command",
        "@env//:absl",
    ],
)
