# The JavaScript that `hunt` and `exec --token` load into every Node.

load("//base:embed.bzl", "embedded_files")

embedded_files(
    name = "files",
    srcs = glob([
        "*.cjs",
        "runners/*.cjs",
    ]) + ["//runtimes/clock:control.cjs"],
    function = "HuntPreloadFiles",
    visibility = ["//runtimes/hunt:__subpackages__"],
)
