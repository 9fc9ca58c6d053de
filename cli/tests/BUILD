# The real binary, run as a user runs it.

exports_files(
    [
        "command_test_case.py",
        "run_python.sh",
    ],
    visibility = ["//tests:__subpackages__"],
)

[sh_test(
    name = test.removesuffix(".py"),
    timeout = "eternal" if test in ("hunt_test.py", "sampling_test.py") else "moderate",
    srcs = ["run_python.sh"],
    args = [
        "$(rootpath @env//:bin/python3)",
        "$(rootpath %s)" % test,
    ],
    data = [
        "command_test_case.py",
        "steered_test_case.py",
        test,
        "//cli:tickwise",
        "//examples",
        "//packaging:tickwise.toml",
        "@env//:bin/python3",
    ],
) for test in glob(["*_test.py"])]
