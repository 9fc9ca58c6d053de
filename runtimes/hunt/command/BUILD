# Running the user's command, for `hunt` and `exec`.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

cc_folder(
    name = "command",
    deps = [
        "//base",
        "//runtimes/clock:clocked_run",
        "//runtimes/hunt",
        "//runtimes/hunt/preload:files",
        "@env//:absl",
        "@env//:json",
    ],
)
