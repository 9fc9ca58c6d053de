# A released name.
alias(
    name = "soak",
    testonly = True,
    actual = "//tests/soak",
)
