# What a case needs of a runtime, and what a runtime lacks.

load("//base:embed.bzl", "embedded_files")
load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:conformance_users"])

cc_folder(
    name = "needs",
    deps = [
        ":probe_script",
        "//base",
        "//base/syntax",
        "@env//:absl",
    ],
)

embedded_files(
    name = "probe_script",
    srcs = ["probe.js"],
    function = "NeedsProbeScript",
)
