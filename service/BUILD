# The service's public face. Its parts are in the folders below.

package(default_visibility = ["//:service_linkers"])

cc_library(
    name = "limits",
    hdrs = [
        "limits.h",
        "quotas.h",
    ],
)

cc_library(
    name = "server_header",
    hdrs = ["server.h"],
    visibility = ["//service/server:__pkg__"],
    deps = [
        ":limits",
        "@env//:absl",
    ],
)

cc_library(
    name = "server",
    hdrs = ["server.h"],
    deps = ["//service/server"],
)
