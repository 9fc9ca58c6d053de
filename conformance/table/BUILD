# Ordering tables: their model, reader and writer.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "table",
    deps = [
        "//base",
        "//clients/cpp/files",
        "//conformance/programs",
        "//conformance/tables:built_in_tables",
        "@env//:absl",
        "@env//:protobuf",
        "@env//:yaml_cpp",
    ],
)
