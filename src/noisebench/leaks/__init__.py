"""Looks for leaks of secrets through branches, addresses, divisions and time. See docs/leaks.md."""
