filegroup(
    name = "examples",
    srcs = glob(["*.*"]),
    visibility = ["//visibility:public"],
)
