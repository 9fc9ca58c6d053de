load("//tools:embed.bzl", "embedded_files")

embedded_files(
    name = "page_files",
    srcs = glob(["page/*"]),
    function = "PageFiles",
)

cc_library(
    name = "timeline_page",
    srcs = ["timeline_page.cc"],
    hdrs = ["timeline_page.h"],
    visibility = ["//clients/cli:__pkg__"],
    deps = [
        ":page_files",
        "//clients/files:json",
        "//tools:embedded_file",
        "@env//:absl",
    ],
)
