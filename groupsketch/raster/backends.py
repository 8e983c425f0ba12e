"""Which back ends there are, and which one runs on a device."""

from importlib.util import find_spec

from groupsketch.core.errors import InputError, UnavailableError

BACKENDS = ("auto", "numba", "triton", "torch", "diffvg")


def choose_backend(name: str, device_type: str) -> str:
    """The back end that `name` means on this kind of device, if it can run there."""
    if name == "auto":
        if device_type == "cpu":
            return "numba"
        return "triton" if device_type == "cuda" and find_spec("triton") else "torch"
    if name not in (*BACKENDS, "reference"):
        raise InputError(f"Unknown rasterizer {name!r}: choose from {', '.join(BACKENDS)}.")
    if name == "numba" and device_type != "cpu":
        raise UnavailableError(f"The numba rasterizer runs on the CPU, not on {device_type}.")
    package = {"triton": "triton", "diffvg": "pydiffvg"}.get(name)
    if package and not find_spec(package):
        raise UnavailableError(f"The {name} rasterizer needs {package}, which is not installed.")
    return name
