cc_library(
    name = "embedded_file",
    hdrs = ["embedded_file.h"],
    visibility = ["//visibility:public"],
)
