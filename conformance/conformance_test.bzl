"""`tickwise conform` as a Bazel test. This file needs no other, so it works in any workspace."""

def _quote(word):
    return "'" + word.replace("'", "'\\''") + "'"

def tickwise_conformance_test(
        name,
        runtime = None,
        server = None,
        profile = None,
        tables = [],
        known_failing = None,
        tickwise = "@tickwise//:tickwise",
        args = [],
        data = [],
        **kwargs):
    """Tests a runtime or a server, and honours shard_count, --test_filter and Bazel's XML report.

    Args:
      name: of the test.
      runtime: a command that runs a script, such as "$(rootpath //:my_runtime) run".
      server: the address of a server to test. With neither, Tickwise tests its own service.
      profile: a profile's name, or "all".
      tables: table files; by default the built-in tables.
      known_failing: a file of the cases that are expected to go wrong.
      tickwise: the binary, with its libraries as runfiles.
      args: more flags for `tickwise conform`.
      data: what `runtime` needs.
      **kwargs: for the sh_test, such as shard_count.
    """
    words = ["$(rootpath %s)" % tickwise, "conform"]
    words += ["$(rootpaths %s)" % table for table in tables]
    for flag, value in {"--profile": profile, "--runtime": runtime, "--server": server}.items():
        if value:
            words += [flag, _quote(value)]
    if known_failing:
        words += ["--known-failing", "$(rootpath %s)" % known_failing]

    # A test's own executable is a copy on a remote worker, away from the binary's libraries.
    native.genrule(
        name = name + "_launcher",
        testonly = True,
        outs = [name + "_launcher.sh"],
        cmd = """printf '#!/bin/sh\\nexec "$$@"\\n' >$@""",
        executable = True,
    )
    native.sh_test(
        name = name,
        srcs = [name + "_launcher.sh"],
        args = words + args,
        data = [tickwise] + tables + ([known_failing] if known_failing else []) + data,
        **kwargs
    )
