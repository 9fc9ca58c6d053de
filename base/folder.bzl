"""The usual shape of a package: the C++ files of one folder as a library, and their tests."""

def cc_folder(name, deps = [], test_deps = [], exclude = [], generated = [], **kwargs):
    """Defines the library NAME, and NAME_test if the folder has *_test.cc files.

    Args:
      name: of the library.
      deps: of the library.
      test_deps: what the tests need beyond the library and GoogleTest.
      exclude: files that belong to other targets.
      generated: further sources of the library.
      **kwargs: for the cc_library.
    """
    tests = native.glob(["*_test.cc"], exclude = exclude, allow_empty = True)
    native.cc_library(
        name = name,
        srcs = native.glob(["*.cc"], exclude = exclude + tests, allow_empty = True) + generated,
        hdrs = native.glob(["*.h"], exclude = exclude),
        deps = deps,
        **kwargs
    )
    if tests:
        native.cc_test(
            name = name + "_test",
            srcs = tests,
            deps = [name, "@env//:gtest_main"] + test_deps,
        )
