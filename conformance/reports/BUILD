# The report formats.

package(default_visibility = [
    "//bench:__subpackages__",
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
])

cc_library(
    name = "reports",
    srcs = [
        "json.cc",
        "junit.cc",
        "markdown.cc",
        "summary.cc",
        "summary.h",
        "tap.cc",
        "text.cc",
    ],
    hdrs = ["reports.h"],
    deps = [
        "//clients/cli:presentation",
        "//clients/files:file",
        "//clients/files:json",
        "//conformance/runner:report",
        "@env//:absl",
        "@env//:utf8",
    ],
)
