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
    name = "presentation",
    srcs = ["presentation.cc"],
    hdrs = ["presentation.h"],
    visibility = ["//conformance:__subpackages__"],
    deps = [
        "//clients/files:json",
        "//proto:event",
        "//proto:order_service",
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
        ":presentation",
        "//clients/cpp:client",
        "//clients/files:file",
        "//clients/files:json",
        "//clients/files:subject_file",
        "//clients/replay:controlled_node",
        "//clients/runtime:runtime_info",
        "//clients/runtime:scratch_folder",
        "//clients/web:timeline_page",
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

cc_library(
    name = "conform_command",
    srcs = [
        "conform_command.cc",
        "conform_flags.cc",
        "conform_flags.h",
    ],
    deps = [
        ":command",
        ":connection",
        ":presentation",
        "//clients/files:file",
        "//clients/files:json",
        "//conformance/reports",
        "//conformance/runner",
        "//conformance/runner:generated",
        "//conformance/runner:known_failing",
        "//conformance/runner:lineup",
        "//conformance/runner:recorder",
        "//conformance/runner:selection",
        "//conformance/table:table_reader",
        "//conformance/table:table_writer",
        "//conformance/testees:evidence",
        "//conformance/testees:runtime_testee",
        "//conformance/testees:service_testee",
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
        ":conform_command",
        ":order_commands",
        ":serve_command",
        "@env//:absl",
    ],
)
