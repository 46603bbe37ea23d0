"""A network between a server and its database, which can fail in silence."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self.is_down = False
        self.lose_next_commit_answer = False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._links = []
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def go_down(self):
        """Neither end is told, and no connection made before `is_down` is cleared ever works again."""
        self.is_down = True
        for _, _, lost in self._links:
            lost.set()

    def _accept(self, port):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                lost = threading.Event()
                self._links.append((near, far, lost))
                if self.is_down:
                    lost.set()
                for source, sink in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=(source, sink, lost, source is near), daemon=True).start()

    def _pump(self, source, sink, lost, is_outward):
        with suppress(OSError):
            while (data := source.recv(65536)) and not lost.is_set():
                if is_outward and self.lose_next_commit_answer and b"COMMIT" in data:
                    self.lose_next_commit_answer = False
                    lost.set()
                    source.shutdown(socket.SHUT_RDWR)
                sink.sendall(data)
            if not lost.is_set():
                sink.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
        for near, far, _ in self._links:
            near.close()
            far.close()
