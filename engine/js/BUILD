load("//tools:embed.bzl", "embedded_files")

package(default_visibility = ["//engine:users"])

# A client gathers a script's files, so it may use these two, which run nothing.
FOR_CLIENTS = [
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
    "//engine:users",
]

cc_library(
    name = "script",
    hdrs = ["script.h"],
    visibility = FOR_CLIENTS,
    deps = ["//engine/world"],
)

cc_library(
    name = "collect_script",
    srcs = ["collect_script.cc"],
    hdrs = ["collect_script.h"],
    visibility = FOR_CLIENTS,
    deps = [
        ":script",
        ":source_text",
        "@env//:absl",
    ],
)

cc_library(
    name = "source_text",
    srcs = [
        "paths.cc",
        "tokens.cc",
    ],
    hdrs = [
        "paths.h",
        "tokens.h",
    ],
    deps = ["@env//:absl"],
)

cc_library(
    name = "heap",
    srcs = ["heap.cc"],
    hdrs = ["heap.h"],
    deps = [
        "//engine/loop:huge_pages",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_library(
    name = "bytecode",
    srcs = ["bytecode.cc"],
    hdrs = [
        "bytecode.h",
        "values.h",
    ],
    deps = [
        ":heap",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_binary(
    name = "compile_library",
    srcs = ["compile_library.cc"],
    deps = [":bytecode"],
)

filegroup(
    name = "library_files",
    srcs = glob(["lib/**/*.js"]),
)

genrule(
    name = "library_bytecode",
    srcs = [":library_files"],
    outs = ["library.bin"],
    cmd = "$(execpath :compile_library) engine/js/lib/ $(SRCS) > $@",
    tools = [":compile_library"],
)

embedded_files(
    name = "library",
    srcs = ["library.bin"],
    function = "JsLibrary",
)

# QuickJS as a guest of any loop.
cc_library(
    name = "embedding",
    srcs = [
        "async_syntax.cc",
        "busy_wait.cc",
        "catch_clauses.cc",
        "common_bindings.cc",
        "descriptor_uses.cc",
        "es_modules.cc",
        "job_queue.cc",
        "output_gaps.cc",
        "powers.cc",
        "realm.cc",
        "script_guest.cc",
        "script_stack.cc",
        "source_features.cc",
        "sources.cc",
    ],
    hdrs = [
        "async_syntax.h",
        "busy_wait.h",
        "catch_clauses.h",
        "common_bindings.h",
        "descriptor_uses.h",
        "es_modules.h",
        "job_queue.h",
        "output_gaps.h",
        "powers.h",
        "realm.h",
        "script_guest.h",
        "script_stack.h",
        "source_edit.h",
        "source_features.h",
        "sources.h",
    ],
    deps = [
        ":bytecode",
        ":heap",
        ":library",
        ":script",
        ":source_text",
        "//engine/loop",
        "//engine/world",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_library(
    name = "page_subject",
    srcs = [
        "page_guest.cc",
        "page_guest.h",
        "page_subject.cc",
    ],
    hdrs = ["page_subject.h"],
    deps = [
        ":bytecode",
        ":embedding",
        ":script",
        "//engine/browser",
        "//engine/loop",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_library(
    name = "script_subject",
    srcs = [
        "node_guest.cc",
        "node_guest.h",
        "node_timers.cc",
        "node_timers.h",
        "script_subject.cc",
    ],
    hdrs = ["script_subject.h"],
    deps = [
        ":bytecode",
        ":embedding",
        ":script",
        "//engine/loop",
        "//engine/node",
        "@env//:absl",
        "@env//:quickjs",
    ],
)

cc_test(
    name = "js_test",
    srcs = glob(["*_test.cc"]) + ["script_testing.h"],
    deps = [
        ":collect_script",
        ":page_subject",
        ":script_subject",
        "//engine/explore",
        "//engine/loop",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
