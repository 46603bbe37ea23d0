from harness import lab, server

__all__ = ["lab", "server"]
