"""`evaluate`: checks, estimates and times the parameter sets that a user gives. See docs/evaluate.md."""
