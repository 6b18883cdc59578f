"""Know which files each coding agent reads, and keep our block, a marked copy of the summaries, current in them."""
