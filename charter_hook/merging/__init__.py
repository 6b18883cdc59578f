"""Git's merge driver for the files that we generate."""
