# The report formats.

load("//base:embed.bzl", "embedded_files")
load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "reports",
    deps = [
        ":page_style",
        "//base",
        "//conformance/runner",
        "@env//:absl",
        "@env//:json",
    ],
)

embedded_files(
    name = "page_style",
    srcs = ["page.css"],
    function = "PageStyle",
)
