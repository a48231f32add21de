"""From answer files, folders and zips to submissions."""
