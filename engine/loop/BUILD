package(default_visibility = ["//engine:users"])

cc_library(
    name = "huge_pages",
    srcs = ["huge_pages.cc"],
    hdrs = ["huge_pages.h"],
)

cc_library(
    name = "loop",
    srcs = [
        "event_loop.cc",
        "run.cc",
    ],
    hdrs = glob(
        ["*.h"],
        exclude = ["huge_pages.h"],
    ),
    deps = [
        ":huge_pages",
        "//engine/world",
        "@env//:absl",
    ],
)
