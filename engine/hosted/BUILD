package(default_visibility = ["//engine:users"])

cc_library(
    name = "batch",
    srcs = ["batch.cc"],
    hdrs = ["batch.h"],
    deps = ["//engine/program"],
)

cc_library(
    name = "hosted",
    srcs = [
        "advance.cc",
        "callback_store.cc",
        "handle_table.cc",
        "hosted_loop.cc",
    ],
    hdrs = [
        "advance.h",
        "callback_store.h",
        "handle_table.h",
        "hosted_loop.h",
    ],
    deps = [
        ":batch",
        "//engine/loop",
        "//engine/node",
        "//engine/program",
        "//engine/world",
        "@env//:absl",
    ],
)
