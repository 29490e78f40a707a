"""Order from links, menus and numbers, for saved HTML and bare folders, which no generator speaks for."""
