load("//base:embed.bzl", "embedded_files")

package(default_visibility = ["//visibility:public"])

filegroup(
    name = "tables",
    srcs = glob(["*.yaml"]),
)

embedded_files(
    name = "built_in_tables",
    srcs = [":tables"],
    function = "BuiltInTables",
    visibility = ["//conformance:__subpackages__"],
)
