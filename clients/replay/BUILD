cc_library(
    name = "controlled_node",
    srcs = ["controlled_node.cc"],
    hdrs = ["controlled_node.h"],
    visibility = [
        "//clients:__subpackages__",
        "//conformance:__subpackages__",
    ],
    deps = [
        "//clients/files:file",
        "//clients/replay/preload:files",
        "//clients/replay/preload:plan",
        "//clients/runtime:scratch_folder",
        "//clients/runtime:subprocess",
        "//engine/world",
        "@env//:absl",
    ],
)
