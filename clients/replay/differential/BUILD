# A released name.
alias(
    name = "differential",
    actual = "//tests/differential",
)
