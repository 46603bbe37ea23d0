"""A relay to the server that can answer in its place, as a proxy or a Wi-Fi portal does."""

import select
import socket
import threading
from contextlib import suppress


def answer(status, header, body):
    head = f"HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    return (head + body).encode()


FOREIGN_ANSWERS = [
    answer("404 Not Found", "Content-Type: text/html", "<h1>Not here</h1>"),
    answer("302 Found", "Location: /log-in", ""),
    answer("200 OK", "Content-Type: text/html", "<h1>Log in</h1>"),
    answer("403 Forbidden", "Content-Type: application/json", '{"error":"no"}'),
]


class Portal:
    def __init__(self, server_url):
        host, port = server_url.rsplit(":", 1)
        self._server = ("127.0.0.1", int(port))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.url = f"{host}:{self._listener.getsockname()[1]}"
        self.answers = []
        self.requests = b""
        threading.Thread(target=self._serve, daemon=True).start()

    def interrupt(self, answers):
        """Cuts every connection, and gives the next ones these answers."""
        cut, self._sockets, self.answers = self._sockets, [], list(answers)
        for end in cut:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def close(self):
        self._sockets.append(self._listener)
        self.interrupt([])

    def _serve(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                self._sockets.append(near)
                if self.answers:
                    threading.Thread(target=self._answer, args=(near, self.answers.pop(0)), daemon=True).start()
                    continue
                far = socket.create_connection(self._server)
                self._sockets.append(far)
                for ends in [(near, far, True), (far, near, False)]:
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _answer(self, near, text):
        with suppress(OSError):
            near.recv(1 << 16)
            near.sendall(text)

    def _relay(self, source, target, is_request):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if is_request:
                    self.requests += data
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


class Tunnel(Portal):
    """A proxy that takes CONNECT, and then ends TLS in the server's place. `requests` has only the CONNECTs."""

    def __init__(self, server_url, context):
        self._context = context
        super().__init__(server_url)

    def _serve(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._tunnel, args=self._listener.accept()[:1], daemon=True).start()

    def _tunnel(self, plain):
        with suppress(OSError), plain, socket.create_connection(self._server) as far:
            head = b""
            while not head.endswith(b"\r\n\r\n") and (byte := plain.recv(1)):
                head += byte
            self.requests += head
            plain.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with self._context.wrap_socket(plain, server_side=True) as near:
                while True:
                    source = select.select([near, far], [], [])[0][0]
                    if not (data := source.recv(1 << 16)):
                        return
                    (far if source is near else near).sendall(data)
