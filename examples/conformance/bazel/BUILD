load("@tickwise//:share/tickwise/conformance_test.bzl", "tickwise_conformance_test")

# With --remote_executor, each shard can run on a worker of its own.
tickwise_conformance_test(
    name = "ordering_test",
    data = ["my_runtime.sh"],
    known_failing = "known-failing.txt",
    profile = "node24",
    runtime = "./$(rootpath my_runtime.sh)",
    shard_count = 8,
)
