"""Puts files into a binary, so that it needs nothing beside it."""

_HEADER = """#pragma once
#include <span>
#include "base/embedded_file.h"
namespace tickwise::{layer} {{
std::span<const base::EmbeddedFile> {function}();
}}
"""

_DATA = r"""
asm(".pushsection .rodata\n{symbol}: .incbin \"{path}\"\n{symbol}_end: .byte 0\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const char {symbol}[], {symbol}_end[];
"""

_SOURCE = """#include "{header}"
{data}
std::span<const tickwise::base::EmbeddedFile> tickwise::{layer}::{function}() {{
  static const base::EmbeddedFile files[] = {{{entries}}};
  return files;
}}
"""

def _sources_impl(ctx):
    layer = ctx.label.package.split("/")[0]
    data, entries = [], []
    for index, file in enumerate(ctx.files.srcs):
        symbol = "{}_{}".format(ctx.attr.function, index)
        data.append(_DATA.format(symbol = symbol, path = file.path))
        entries.append('{{"{0}", {{{1}, {1}_end}}}}'.format(file.short_path, symbol))
    ctx.actions.write(ctx.outputs.header, _HEADER.format(function = ctx.attr.function, layer = layer))
    ctx.actions.write(ctx.outputs.source, _SOURCE.format(
        header = ctx.outputs.header.short_path,
        function = ctx.attr.function,
        layer = layer,
        data = "".join(data),
        entries = ",\n".join(entries),
    ))

_sources = rule(_sources_impl, attrs = {
    "function": attr.string(),
    "header": attr.output(),
    "source": attr.output(),
    "srcs": attr.label_list(allow_files = True),
})

def embedded_files(name, srcs, function, **kwargs):
    """A library whose NAME.h declares `std::span<const EmbeddedFile> FUNCTION()`.

    Args:
      name: of the library and its header.
      srcs: the files, which may be generated; the span keeps their order.
      function: a name in the namespace of the package's layer, such as tickwise::engine.
      **kwargs: for the cc_library.
    """
    _sources(
        name = name + "_sources",
        srcs = srcs,
        function = function,
        header = name + ".h",
        source = name + ".cc",
    )
    native.cc_library(
        name = name,
        srcs = [name + ".cc"],
        hdrs = [name + ".h"],
        additional_compiler_inputs = srcs,
        deps = ["//base"],
        **kwargs
    )
