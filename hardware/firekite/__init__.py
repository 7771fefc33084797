"""The Firekite core."""
