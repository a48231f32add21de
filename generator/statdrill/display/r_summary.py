"""Where `spellings` used to be."""

from statdrill.display.short_names import spellings

__all__ = ["spellings"]
