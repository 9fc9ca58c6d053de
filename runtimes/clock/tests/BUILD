# The clock, with real Nodes on it.

cc_test(
    name = "clock_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = glob(["**/*.cjs"]) + ["//runtimes/clock:control.cjs"],
    deps = [
        "//base",
        "//runtimes/clock:clocked_run",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
