# A released name.
alias(
    name = "tickwise",
    actual = "//cli:tickwise",
    visibility = ["//visibility:public"],
)
