# The library that replay loads into a real Node.

load("//base:embed.bzl", "embedded_files")

package(default_visibility = ["//runtimes:__subpackages__"])

cc_library(
    name = "plan",
    hdrs = ["plan.h"],
)

cc_binary(
    name = "libpreload.so",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["plan.h"],
    ),
    # The lock around a static would call back into the hooks.
    copts = ["-fno-threadsafe-statics"],
    # It needs only libc, and shares no C++ symbols with a Node that any compiler may have built.
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-l:libstdc++.a",
        "-static-libgcc",
        "-ldl",
        "-s",
    ],
    linkshared = True,
    tags = ["manual"],
    deps = [
        "exports.lds",
        ":plan",
        "//engine/world",
    ],
)

# Built as a tool, so that a sanitizer's flags do not reach it: Node could not load the result.
genrule(
    name = "library",
    outs = ["preload.so"],
    cmd = "cp $(execpath :libpreload.so) $@",
    tools = [":libpreload.so"],
)

embedded_files(
    name = "files",
    srcs = [
        "start.cjs",
        ":library",
    ],
    function = "PreloadFiles",
)
