"""What the tables let a site say. The tables decide each claim, and these modules put it into words, once."""
