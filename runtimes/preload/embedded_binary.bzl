"""Native code that Tickwise carries inside itself, and runs in or beside a real Node."""

load("//base:embed.bzl", "embedded_files")

def embedded_binary(name, out, function, srcs, deps = [], exports = None, files = [], **kwargs):
    """Builds `out` so that it needs only libc, and embeds it as embedded_files does.

    Args:
      name: of the library that holds it.
      out: its file's name.
      function: the name of the function that gives the embedded files.
      srcs: its sources.
      deps: its libraries.
      exports: for a library to preload, a linker script that lists what it replaces. It then shares
        no C++ symbols with a Node that any compiler may have built.
      files: to embed before it.
      **kwargs: for embedded_files.
    """
    binary = "lib" + out if exports else out + "_program"
    native.cc_binary(
        name = binary,
        srcs = srcs,
        # The lock around a static would call back into the hooks, and so might the lazy allocation
        # of a thread's variables.
        copts = ["-fno-threadsafe-statics", "-ftls-model=initial-exec"],
        linkopts = ["-l:libstdc++.a", "-static-libgcc", "-ldl", "-s"] +
                   (["-Wl,--version-script=$(location %s)" % exports] if exports else []),
        linkshared = bool(exports),
        tags = ["manual"],
        deps = deps + ([exports] if exports else []),
    )

    # Built as a tool, so that a sanitizer's flags do not reach it: Node could not load the result.
    native.genrule(
        name = "library" if exports else "program",
        outs = [out],
        cmd = "cp $(execpath :%s) $@" % binary,
        tools = [binary],
    )
    embedded_files(name = name, srcs = files + [out], function = function, **kwargs)
