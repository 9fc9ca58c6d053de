filegroup(
    name = "examples",
    srcs = glob(["*.*"]),
    visibility = ["//visibility:public"],
)

filegroup(
    name = "testee",
    srcs = ["conformance/testee/testee.py"],
    visibility = ["//tests/conformance:__pkg__"],
)
