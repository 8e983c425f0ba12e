"""A project as a file or a link, and the migrations from released formats."""
