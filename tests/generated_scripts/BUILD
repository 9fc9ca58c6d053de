# Seeded scripts, run on real runtimes and judged by `check`: the short form.

load("//runtimes/chromium:find.bzl", "CHROMIUM", "CHROMIUM_VARIABLES")

exports_files(
    ["run_node.sh"],
    visibility = ["//tests:__subpackages__"],
)

sh_test(
    name = "page_test",
    size = "large",
    srcs = ["run_node.sh"],
    args = [
        "$(rootpath judge.js)",
        "$(rootpath //cli:tickwise)",
        "page",
        "'%s'" % CHROMIUM,
        "1",
        "24",
    ],
    data = glob(["page_*.js"]) + [
        "judge.js",
        "//cli:tickwise",
        "//engine/js:library_files",
    ],
    env_inherit = CHROMIUM_VARIABLES,
)

[sh_test(
    name = node + "_test",
    size = "large",
    srcs = ["run_node.sh"],
    args = [
        "$(rootpath judge.js)",
        "$(rootpath //cli:tickwise)",
        "node",
        node,
        "1",
        "30",
    ],
    data = [
        "judge.js",
        "node_scripts.js",
        "//cli:tickwise",
        "//engine/js:library_files",
        "//engine/js/std_test:member_probes",
    ],
) for node in [
    "node18",
    "node24",
]]
