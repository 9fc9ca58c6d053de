# A script as the guest of any loop. node/ and page/ add what is particular to each.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "js",
    deps = [
        "//base",
        "//base/modules",
        "//engine/js/quickjs",
        "//engine/js/quickjs:bytecode",
        "//engine/js/source",
        "//engine/loop",
        "//engine/loop:huge_pages",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

filegroup(
    name = "library_files",
    srcs = glob([
        "lib/**/*.js",
        "lib/**/*.txt",
    ]),
)
