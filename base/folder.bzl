"""The usual shape of a package: the C++ files of one folder as a library, and their tests.

Most of the compiler's time goes into the libraries' headers, so a folder's files are compiled as
one unit. Their private names must therefore differ.
"""

def _unit_impl(ctx):
    lines = ['#include "{}"  // NOLINT\n'.format(file.short_path) for file in ctx.files.srcs]
    ctx.actions.write(ctx.outputs.out, "".join(lines))

_unit = rule(_unit_impl, attrs = {
    "out": attr.output(),
    "srcs": attr.label_list(allow_files = True),
})

def _cc_unit(name, unit, parts, srcs = [], **kwargs):
    if parts:
        _unit(name = name + "_unit", srcs = parts, out = unit, testonly = kwargs.get("testonly"))
    native.cc_library(name = name, srcs = srcs + ([unit] if parts else []), textual_hdrs = parts, **kwargs)

def cc_unit_test(name, srcs, deps, hdrs = [], **kwargs):
    """A cc_test whose files are compiled as one unit.

    Args:
      name: of the test; it ends in _test.
      srcs: the .cc files.
      deps: of the test.
      hdrs: the headers that only these files use.
      **kwargs: for the cc_test.
    """
    _cc_unit(name + "_cases", name + "_unit_test.cc", srcs, hdrs = hdrs, deps = deps, testonly = True, alwayslink = True)
    native.cc_test(name = name, deps = [name + "_cases"], **kwargs)

def cc_folder(name, deps = [], test_deps = [], exclude = [], generated = [], apart = [], **kwargs):
    """Defines the library NAME, and NAME_test if the folder has *_test.cc files.

    Args:
      name: of the library.
      deps: of the library.
      test_deps: what the tests need beyond the library and GoogleTest.
      exclude: files that belong to other targets.
      generated: further sources of the library.
      apart: sources that are compiled alone, because they are slow and seldom change.
      **kwargs: for the cc_library.
    """
    tests = native.glob(["*_test.cc"], exclude = exclude, allow_empty = True)
    _cc_unit(
        name,
        name + "_unit.cc",
        native.glob(["*.cc"], exclude = exclude + tests + apart, allow_empty = True),
        srcs = apart + generated,
        hdrs = native.glob(["*.h"], exclude = exclude),
        deps = deps,
        **kwargs
    )
    if tests:
        cc_unit_test(name + "_test", tests, [name, "@env//:gtest_main"] + test_deps)
