"""Everything that comes in: each reader turns bytes into an `Imported`."""
