# The search for flaky tests.

package(default_visibility = ["//:runtime_users"])

cc_library(
    name = "findings",
    hdrs = ["findings.h"],
)
