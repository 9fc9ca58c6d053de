# Ordering tables: their model, reader and writer.

package(default_visibility = [
    "//bench:__subpackages__",
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
    "//service/fuzz:__pkg__",
])

cc_library(
    name = "table",
    hdrs = ["table.h"],
    deps = ["//clients/files:subject_file"],
)

cc_library(
    name = "table_reader",
    srcs = ["table_reader.cc"],
    hdrs = ["table_reader.h"],
    deps = [
        ":table",
        "//clients/files:file",
        "//clients/files:typing_slips",
        "//clients/files:yaml_message",
        "//conformance/programs:program_printer",
        "//conformance/tables:built_in_tables",
        "@env//:absl",
        "@env//:yaml_cpp",
    ],
)

cc_library(
    name = "table_writer",
    srcs = ["table_writer.cc"],
    hdrs = ["table_writer.h"],
    deps = [
        ":table",
        "@env//:absl",
        "@env//:protobuf",
        "@env//:yaml_cpp",
    ],
)
