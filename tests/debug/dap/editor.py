"""A small client, which holds every message that it gets against the protocol's schema."""

import json
import threading
from functools import cache
from importlib.metadata import files
from queue import Queue

from jsonschema import Draft4Validator

from oldbytes.debug._dap import Host, serve_streams
from oldbytes.plugin._opening import open_workspace

PATIENCE_SECONDS = 30


@cache
def _definitions():
    (file,) = (each for each in files("debugpy") if each.name == "debugProtocol.json")
    return json.loads(file.read_text(encoding="utf-8"))["definitions"]


def validate(message):
    if message["type"] == "response" and not message["success"]:
        name = "ErrorResponse"
    else:
        word = message.get("event") or message["command"]
        name = word[0].upper() + word[1:] + message["type"].title()
    Draft4Validator({"$ref": f"#/definitions/{name}", "definitions": _definitions()}).validate(message)
    assert "this is a fault in oldbytes" not in json.dumps(message)


def frame(data):
    return b"Content-Length: %d\r\n\r\n%s" % (len(data), data)


class Editor:
    def __init__(self, send, receive):
        self.send, self._receive = send, receive
        self._buffer, self._seq = b"", 0
        self.heard, self._unread = [], []

    @classmethod
    def in_process(cls, **keywords):
        inward, outward = Queue(), Queue()
        host = Host(lambda path, options: open_workspace(path, **options), **keywords)
        arguments = (host, lambda size: inward.get(), outward.put)
        threading.Thread(target=serve_streams, args=arguments, daemon=True).start()
        return cls(inward.put, lambda: outward.get(timeout=PATIENCE_SECONDS))

    def _fill(self):
        chunk = self._receive()
        assert chunk, "the adapter has gone"
        self._buffer += chunk

    def _read(self):
        while b"\r\n\r\n" not in self._buffer:
            self._fill()
        header, _, self._buffer = self._buffer.partition(b"\r\n\r\n")
        size = int(header.removeprefix(b"Content-Length: "))
        while len(self._buffer) < size:
            self._fill()
        message, self._buffer = json.loads(self._buffer[:size]), self._buffer[size:]
        validate(message)
        self.heard.append(message)
        assert message["seq"] == len(self.heard)
        return message

    def response(self):
        while (message := self._read())["type"] == "event":
            self._unread.append(message)
        return message

    def event(self, *names):
        while True:
            message = self._unread.pop(0) if self._unread else self._read()
            if message.get("event") in names:
                return {"event": message["event"], **message["body"]}

    def _request(self, command, arguments):
        self._seq += 1
        request = {"seq": self._seq, "type": "request", "command": command, "arguments": arguments}
        self.send(frame(json.dumps(request).encode()))
        response = self.response()
        assert (response["request_seq"], response["command"]) == (self._seq, command)
        return response

    def ask(self, command, **arguments):
        response = self._request(command, arguments)
        assert response["success"], response["message"]
        return response.get("body")

    def refusal(self, command, **arguments):
        response = self._request(command, arguments)
        assert not response["success"]
        return response["message"]

    def launch(self, program, **arguments):
        self.ask("initialize", adapterID="oldbytes")
        self.ask("launch", program=str(program), **{"stopOnEntry": True, **arguments})
        self.ask("configurationDone")
        return self.event("stopped", "exited")

    def move(self, command, **arguments):
        self.ask(command, threadId=1, **arguments)
        return self.event("stopped", "exited")

    def type(self, line):
        return self.ask("evaluate", expression=line, context="repl")["result"]

    def value(self, expression):
        return self.ask("evaluate", expression=expression, context="watch")["result"]

    def top(self):
        return self.ask("stackTrace", threadId=1, levels=1)["stackFrames"][0]

    def lines(self, source=None):
        source = source or self.top()["source"]
        text = self.ask("source", source=source, sourceReference=source.get("sourceReference", 0))
        return text["content"].splitlines()

    def statement(self):
        return self.lines()[self.top()["line"] - 1].strip()

    def scopes(self):
        scopes = self.ask("scopes", frameId=self.top()["id"])["scopes"]
        return {each["name"]: each["variablesReference"] for each in scopes}

    def output(self, category):
        bodies = (each["body"] for each in self.heard if each.get("event") == "output")
        return "".join(body["output"] for body in bodies if body["category"] == category)
