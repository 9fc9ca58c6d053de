"""`tickwise conform` as a Bazel test.

This file loads no other and uses no built-in rule, since Bazel 9 has no `sh_test`. So it works in
any workspace.
"""

def _command_test_impl(ctx):
    # A test's own executable is a copy on a remote worker, away from the binary's libraries.
    launcher = ctx.actions.declare_file(ctx.label.name + "_launcher.sh")
    ctx.actions.write(launcher, '#!/bin/sh\nexec "$@"\n', is_executable = True)
    needed = ctx.attr.data + ctx.attr.deps
    runfiles = ctx.runfiles(ctx.files.data + ctx.files.deps).merge_all(
        [target[DefaultInfo].default_runfiles for target in needed],
    )
    environment = {
        name: ctx.expand_make_variables("env", ctx.expand_location(value, ctx.attr.data), {})
        for name, value in ctx.attr.env.items()
    }
    return [
        DefaultInfo(executable = launcher, runfiles = runfiles),
        RunEnvironmentInfo(environment, ctx.attr.env_inherit),
    ]

# Runs its `args` as a command.
_command_test = rule(
    _command_test_impl,
    test = True,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "deps": attr.label_list(allow_files = True),
        "env": attr.string_dict(),
        "env_inherit": attr.string_list(),
    },
)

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
      profile: a profile's name, "standard" or "all".
      tables: table files; by default the built-in tables.
      known_failing: a file of the cases that are expected to go wrong.
      tickwise: the binary, with its libraries as runfiles.
      args: more flags for `tickwise conform`.
      data: what `runtime` needs.
      **kwargs: what every test takes, such as shard_count, size and env.
    """
    words = ["$(rootpath %s)" % tickwise, "conform"]
    words += ["$(rootpaths %s)" % table for table in tables]
    for flag, value in {"--profile": profile, "--runtime": runtime, "--server": server}.items():
        if value:
            words += [flag, _quote(value)]
    if known_failing:
        words += ["--known-failing", "$(rootpath %s)" % known_failing]
    _command_test(
        name = name,
        args = words + args,
        data = [tickwise] + tables + ([known_failing] if known_failing else []) + data,
        **kwargs
    )
