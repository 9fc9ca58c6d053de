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
        "//examples:testee",
        "//proto:sources",
        "@env//:bin/protoc",
        "@env//:bin/python3",
        "@env//:bin/qjs",
    ],
    env = {"PYTHONPATH": "cli/tests"},
) for test in glob(["*_test.py"])]

tickwise_conformance_test(
    name = "service_test",
    profile = "all",
    shard_count = 2,
    tickwise = "//cli:tickwise",
)

# Each start of these Nodes takes a fifth of a second, so each case runs once and none is replayed.
# docs/tables.md has the thorough commands. A busy machine is slow, so only a hang is a timeout.
ONCE = [
    "--runs=1",
    "--timeout=300",
]

tickwise_conformance_test(
    name = "tables_on_node24_test",
    size = "large",
    timeout = "eternal",
    args = ONCE,
    runtime = "$$TICKWISE_RUNTIMES/node24/bin/node",
    tickwise = "//cli:tickwise",
)

# Before libuv 1.45 the loop has its phases in another order, which these topics are about.
tickwise_conformance_test(
    name = "tables_on_node18_test",
    size = "large",
    args = ONCE + ["--filter='%s/*'" % topic for topic in [
        "io",
        "messages",
        "modules",
        "pending",
        "phases",
        "unref",
    ]],
    runtime = "$$TICKWISE_RUNTIMES/node18/bin/node",
    tickwise = "//cli:tickwise",
)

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
