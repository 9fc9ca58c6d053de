"""How a test finds a real Chromium."""

# A line of shell, for `--runtime`.
CHROMIUM = '"$${TICKWISE_CHROMIUM:-$$(which chromium chromium-browser google-chrome | sed q)}"'

# For the test's env_inherit.
CHROMIUM_VARIABLES = ["PATH", "TICKWISE_CHROMIUM"]
