"""Kyber's NTT and inverse NTT unit."""
