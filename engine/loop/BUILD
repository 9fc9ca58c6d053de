load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "loop",
    exclude = [
        "huge_pages.cc",
        "huge_pages.h",
    ],
    deps = [
        "//base",
        "//engine/world",
        "@env//:absl",
    ],
)

cc_library(
    name = "huge_pages",
    srcs = ["huge_pages.cc"],
    hdrs = ["huge_pages.h"],
)
