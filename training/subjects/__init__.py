"""What the generator draws. Each subject faces right, in units of its own."""
