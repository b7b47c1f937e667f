"""A receiver of webhooks, on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Receiver(ThreadingHTTPServer):
    """Answers with `statuses` in turn and then with 204, once `open` is set.

    In place of a status, a function can write the answer.
    """

    request_queue_size = 128

    def __init__(self, address):
        super().__init__(address, _Reception)
        self.host = f"{address[0]}:{self.server_port}"
        self.url = f"http://{self.host}/hook"
        self.calls, self.statuses, self.open = [], [], threading.Event()
        self.open.set()

    def handle_error(self, *request):
        """Its callers may give up on it."""

    def bodies(self):
        return [json.loads(body) for _, _, body in self.calls]


class _Reception(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.headers, body))
        self.server.open.wait()
        status = self.server.statuses.pop(0) if self.server.statuses else 204
        if callable(status):
            status(self.wfile)
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def webhook_receiver(address=("127.0.0.1", 0)):
    with _Receiver(address) as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.open.set()
            receiver.shutdown()
