# QuickJS, with the JavaScript of ../lib compiled into it.

load("//base:embed.bzl", "embedded_files")
load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

cc_folder(
    name = "quickjs",
    exclude = [
        "bytecode.cc",
        "bytecode.h",
        "compile_library.cc",
        "heap.cc",
        "heap.h",
        "values.h",
    ],
    deps = [
        ":bytecode",
        ":library",
        "//engine/world",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

# Apart from the rest, which needs what this compiles.
cc_library(
    name = "bytecode",
    srcs = [
        "bytecode.cc",
        "heap.cc",
    ],
    hdrs = [
        "bytecode.h",
        "heap.h",
        "values.h",
    ],
    deps = [
        "//engine/loop:huge_pages",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_binary(
    name = "compile_library",
    srcs = ["compile_library.cc"],
    deps = [":bytecode"],
)

genrule(
    name = "library_bytecode",
    srcs = [
        "//engine/js:library_files",
        "//engine/node:profiles.js",
        "@env//:readers",
    ],
    outs = ["library.bin"],
    cmd = """(
        $(execpath :compile_library) engine/js/lib/ $(execpaths //engine/js:library_files) &&
        $(execpath :compile_library) external/env/ $(execpaths @env//:readers) &&
        $(execpath :compile_library) engine/node/ $(execpath //engine/node:profiles.js)
    ) > $@""",
    tools = [":compile_library"],
)

embedded_files(
    name = "library",
    srcs = ["library.bin"],
    function = "JsLibrary",
)
