exports_files(
    ["tickwise.toml"],
    visibility = ["//cli/tests:__pkg__"],
)
