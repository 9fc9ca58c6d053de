# `tickwise conform`, run as a user runs it.

[sh_test(
    name = test.removesuffix(".py"),
    srcs = ["//clients/cli/tests:run_python.sh"],
    args = [
        "$(rootpath @env//:bin/python3)",
        "$(rootpath %s)" % test,
    ],
    data = glob(["testdata/*"]) + [
        "harness_test_case.py",
        test,
        "//clients/cli:tickwise",
        "//clients/cli/tests:command_test_case.py",
        "@env//:bin/python3",
    ],
    env = {"PYTHONPATH": "clients/cli/tests"},
) for test in glob(["*_test.py"])]
