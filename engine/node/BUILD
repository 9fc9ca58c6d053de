load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:engine_users"])

exports_files(["profiles.js"])

genrule(
    name = "profile_constants",
    srcs = [
        "print_profiles.js",
        "profiles.js",
    ],
    outs = ["profiles.inc"],
    cmd = "$(execpath @env//:bin/qjs) --std $(SRCS) > $@",
    tools = ["@env//:bin/qjs"],
)

cc_library(
    name = "profile",
    srcs = [
        "profile.cc",
        "profiles.inc",
    ],
    hdrs = ["profile.h"],
    visibility = [
        "//:engine_users",
        "//:runtime_users",
    ],
)

cc_folder(
    name = "node",
    exclude = [
        "profile.cc",
        "profile.h",
    ],
    test_deps = ["//engine/testing:program_builder"],
    deps = [
        ":profile",
        "//engine/loop",
        "//engine/loop:huge_pages",
        "//engine/world",
        "@env//:absl",
    ],
)
