"""Enough of MongoDB's wire protocol for pymongo to read, for machines where mongod cannot run."""

import socketserver
import struct
import threading
from contextlib import contextmanager

import bson

_OP_REPLY, _OP_QUERY, _OP_MSG = 1, 2004, 2013


def _projected(document, paths):
    kept = {}
    for key, value in document.items():
        inner = [path.partition(".")[2] for path in paths if path.startswith(f"{key}.")]
        if key in paths:
            kept[key] = value
        elif inner and isinstance(value, dict):
            kept[key] = _projected(value, inner)
    return kept


@contextmanager
def mongo_stand_in(documents, wire_version=21):
    def answer(command):
        if "find" in command:
            found = (
                documents
                if (command["$db"], command["find"]) == ("articlemeta", "articles")
                else []
            )
            batch = [_projected(d, command["projection"]) for d in found]
            return {
                "ok": 1,
                "cursor": {"id": bson.Int64(0), "ns": "articlemeta.articles", "firstBatch": batch},
            }
        if "saslStart" in command:
            return {"ok": 0, "code": 18, "errmsg": "Authentication failed."}
        return {
            "ok": 1,
            "ismaster": True,
            "isWritablePrimary": True,
            "maxWireVersion": wire_version,
        }

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while len(header := self.rfile.read(16)) == 16:
                size, request, _, operation = struct.unpack("<4i", header)
                body = self.rfile.read(size - 16)
                if operation == _OP_QUERY:
                    kind, reply = (
                        _OP_REPLY,
                        struct.pack("<iqii", 0, 0, 0, 1) + bson.encode(answer({})),
                    )
                else:
                    kind, reply = _OP_MSG, bytes(5) + bson.encode(answer(bson.decode(body[5:])))
                self.wfile.write(struct.pack("<4i", 16 + len(reply), 0, request, kind) + reply)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()
