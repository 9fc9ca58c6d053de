package(default_visibility = [
    "//clients:__subpackages__",
    "//conformance:__subpackages__",
    "//service/fuzz:__pkg__",
])

cc_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    deps = [
        "@env//:absl",
        "@env//:utf8",
    ],
)

cc_library(
    name = "typing_slips",
    srcs = ["typing_slips.cc"],
    hdrs = ["typing_slips.h"],
    deps = [
        ":file",
        "@env//:absl",
        "@env//:re2",
    ],
)

cc_library(
    name = "yaml_message",
    srcs = ["yaml_message.cc"],
    hdrs = ["yaml_message.h"],
    deps = [
        ":file",
        "@env//:absl",
        "@env//:protobuf",
        "@env//:yaml_cpp",
    ],
)

cc_library(
    name = "message_file",
    srcs = ["message_file.cc"],
    hdrs = ["message_file.h"],
    deps = [
        ":file",
        ":typing_slips",
        ":yaml_message",
        "@env//:absl",
        "@env//:protobuf",
        "@env//:re2",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        "@env//:absl",
        "@env//:utf8",
    ],
)

cc_library(
    name = "subject_file",
    srcs = ["subject_file.cc"],
    hdrs = ["subject_file.h"],
    deps = [
        ":file",
        ":message_file",
        "//engine/js:collect_script",
        "//proto:program",
        "@env//:absl",
    ],
)
