# Finding the orders of a script that only a real Node can run. It starts no process: a runner of
# the hunt does that for it.

load("//base:folder.bzl", "cc_folder")

package(default_visibility = ["//:runtime_users"])

cc_folder(
    name = "sample",
    deps = [
        "//base",
        "//runtimes/hunt",
        "//runtimes/hunt:findings",
        "@env//:absl",
    ],
)
