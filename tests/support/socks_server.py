"""A loopback SOCKS 5 proxy (RFC 1928). It records what each client asks for, and leads them all to one local port."""

import contextlib
import select
import socket
import socketserver
import threading

_IPV4 = 1


@contextlib.contextmanager
def socks_proxy(port):
    """Its own port, and the hosts that it was asked for."""
    hosts = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])  # the ways in which the client could sign in
            self.wfile.write(b"\x05\x00")
            if self.rfile.read(4)[3] == _IPV4:
                hosts.append(socket.inet_ntoa(self.rfile.read(4)))
            else:
                hosts.append(self.rfile.read(self.rfile.read(1)[0]).decode())
            self.rfile.read(2)
            with socket.create_connection(("127.0.0.1", port)) as server:
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
                other = {server: self.request, self.request: server}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy.server_address[1], hosts
        finally:
            proxy.shutdown()
