"""The formats that hold curves: SVG, the web page and Lottie."""
