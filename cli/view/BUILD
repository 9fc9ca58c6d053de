# The page that `tickwise view` writes.

load("//base:embed.bzl", "embedded_files")
load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//cli:__pkg__"])

cc_folder(
    name = "view",
    deps = [
        ":page_files",
        "//base",
        "@env//:absl",
    ],
)

embedded_files(
    name = "page_files",
    srcs = glob(["page/*"]),
    function = "PageFiles",
)
