"""Firekite on a GPU: keystream for many nonces under one key."""
