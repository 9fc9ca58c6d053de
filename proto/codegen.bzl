"""C++ code for .proto files whose imports are relative to the calling package."""

def cc_proto(name, src, imports = [], deps = [], grpc = False):
    """Defines the library `name` for the messages, and with `grpc` also `name`_grpc for the stubs.

    Args:
      name: The name of the message library.
      src: The .proto file.
      imports: The .proto files that it imports.
      deps: Their message libraries.
      grpc: Whether to generate service code as well.
    """
    stem = src.removesuffix(".proto")
    suffixes = [".pb.h", ".pb.cc"]
    command = "$(execpath @env//:bin/protoc) -I%s --cpp_out=$(RULEDIR)" % native.package_name()
    if grpc:
        suffixes += [".grpc.pb.h", ".grpc.pb.cc"]
        command += " --grpc_out=$(RULEDIR) --plugin=protoc-gen-grpc=$(execpath @env//:bin/grpc_cpp_plugin)"
    native.genrule(
        name = name + "_gen",
        srcs = [src] + imports,
        outs = [stem + suffix for suffix in suffixes],
        tools = ["@env//:bin/protoc", "@env//:bin/grpc_cpp_plugin"],
        cmd = "%s $(execpath %s)" % (command, src),
    )
    native.cc_library(
        name = name,
        srcs = [stem + ".pb.cc"],
        hdrs = [stem + ".pb.h"],
        includes = ["."],
        deps = deps + ["@env//:protobuf"],
    )
    if grpc:
        native.cc_library(
            name = name + "_grpc",
            srcs = [stem + ".grpc.pb.cc"],
            hdrs = [stem + ".grpc.pb.h"],
            deps = [name, "@env//:grpc"],
        )
