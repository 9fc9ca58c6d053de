cc_library(
    name = "spawn",
    srcs = ["spawn.cc"],
    hdrs = ["spawn.h"],
    visibility = ["//:__subpackages__"],
    deps = ["@env//:absl"],
)
