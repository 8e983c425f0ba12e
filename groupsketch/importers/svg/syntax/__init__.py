"""Reading the file: XML, CSS, numbers and path data."""
