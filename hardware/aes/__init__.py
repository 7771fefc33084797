"""The AES-128 cores."""
