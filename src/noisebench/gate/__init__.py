"""The performance gate: compares two revisions, two result folders, or a tree with a committed baseline."""
