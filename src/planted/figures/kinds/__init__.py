"""A file for each kind of figure, with its keys, its checks, its drawing and its caption."""
