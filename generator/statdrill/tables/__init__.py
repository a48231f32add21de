"""Tables and text files: reading the ones that users bring, and writing ours safely."""
