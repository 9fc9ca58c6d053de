package(default_visibility = ["//:engine_users"])

cc_library(
    name = "program_builder",
    srcs = ["program_builder.cc"],
    hdrs = ["program_builder.h"],
    deps = [
        "//engine/loop",
        "//engine/program",
    ],
)

cc_library(
    name = "enumeration",
    testonly = True,
    srcs = ["enumeration.cc"],
    hdrs = ["enumeration.h"],
    deps = [
        ":program_builder",
        "//engine/loop",
        "//engine/world",
    ],
)
