# Scripts with the outputs that real runtimes printed for them: a test for each folder.

[sh_test(
    name = folder.replace("/", "_") + "_test",
    size = "large",
    srcs = ["//cli/tests:run_python.sh"],
    args = [
        "$(rootpath @env//:bin/python3)",
        "$(rootpath verdicts_test.py)",
        folder,
    ],
    data = glob(["testdata/%s/**" % folder]) + [
        "undecided.txt",
        "verdicts_test.py",
        "//cli:tickwise",
        "//cli/tests:command_test_case.py",
        "@env//:bin/python3",
    ],
    env = {"PYTHONPATH": "cli/tests"},
) for folder in [
    "browser",
    "field",
    "misjudged/browser",
    "misjudged/node",
    "node",
    "reports",
]]

sh_test(
    name = "page_list_test",
    srcs = ["//tests/generated_scripts:run_node.sh"],
    args = ["$(rootpath page_list_test.js)"],
    data = [
        "page_list_test.js",
        "//conformance/tables",
        "//engine/js:library_files",
    ],
)
