from harness import lab, server
from kits import decimal_comma, start, starter

__all__ = ["decimal_comma", "lab", "server", "start", "starter"]
