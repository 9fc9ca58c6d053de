cc_library(
    name = "command",
    hdrs = ["command.h"],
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
