"""The formats that hold pixels, and the canvas that paints them."""
