"""The fastest parameter sets that reach a security level. See docs/search.md."""

FINALISTS = 12
ESTIMATE_SECONDS = 120.0  # which leaves a minute of the three for building, verifying and timing
