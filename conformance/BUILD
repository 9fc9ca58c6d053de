load(":conformance_test.bzl", "tickwise_conformance_test")

exports_files(["conformance_test.bzl"])

tickwise_conformance_test(
    name = "service_test",
    profile = "all",
    shard_count = 2,
    tickwise = "//clients/cli:tickwise",
)

# Every listed order, printed again by a real Node on each side of libuv 1.45.
[tickwise_conformance_test(
    name = "tables_on_%s_test" % node,
    size = "large",
    args = ["--verify"],
    runtime = "$$TICKWISE_RUNTIMES/%s/bin/node" % node,
    tickwise = "//clients/cli:tickwise",
) for node in [
    "node18",
    "node24",
]]
