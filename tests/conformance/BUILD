# `tickwise conform`, run as a user runs it.

load("//conformance:conformance_test.bzl", "tickwise_conformance_test")
load("//runtimes/chromium:find.bzl", "CHROMIUM", "CHROMIUM_VARIABLES")

[sh_test(
    name = test.removesuffix(".py"),
    srcs = ["//cli/tests:run_python.sh"],
    args = [
        "$(rootpath @env//:bin/python3)",
        "$(rootpath %s)" % test,
    ],
    data = glob(["testdata/*"]) + [
        "harness_test_case.py",
        test,
        "//cli:tickwise",
        "//cli/tests:command_test_case.py",
        "@env//:bin/python3",
    ],
    env = {"PYTHONPATH": "cli/tests"},
) for test in glob(["*_test.py"])]

tickwise_conformance_test(
    name = "service_test",
    profile = "all",
    shard_count = 2,
    tickwise = "//cli:tickwise",
)

# Every listed order, printed again by a real Node on each side of libuv 1.45.
[tickwise_conformance_test(
    name = "tables_on_%s_test" % node,
    size = "large",
    args = ["--verify"],
    runtime = "$$TICKWISE_RUNTIMES/%s/bin/node" % node,
    tickwise = "//cli:tickwise",
) for node in [
    "node18",
    "node24",
]]

# The browser's tables, on a real Chromium. No case depends on speed, so only a hang is a timeout.
tickwise_conformance_test(
    name = "tables_on_chromium_test",
    size = "large",
    args = [
        "--runs=2",
        "--timeout=300",
    ],
    env_inherit = CHROMIUM_VARIABLES,
    runtime = CHROMIUM,
    tables = [
        "//conformance/tables:browser.yaml",
        "//conformance/tables:browser-members.yaml",
    ],
    tickwise = "//cli:tickwise",
)

cc_test(
    name = "unanswered_test",
    srcs = ["unanswered_test.cc"],
    deps = [
        "//clients/cpp:client",
        "//conformance/table",
        "//conformance/testees",
        "//service:server",
        "@env//:absl",
        "@env//:gtest_main",
    ],
)
