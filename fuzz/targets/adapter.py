"""The debug adapter's messages, handed to it in this process."""

import json
import logging
from contextlib import closing
from itertools import islice
from logging.handlers import BufferingHandler

from fuzz.harness import Target
from oldbytes.debug._dap import Host
from oldbytes.debug._dap.adapter import Adapter
from oldbytes.debug._dap.wire import Sender, read_requests

from .debugging import small_game, writing_into

_SOURCE = {"name": "SEEN0001", "sourceReference": 2}
_STOPS = {"condition": "intA[0] >= 0", "hitCondition": "%2", "logMessage": "{store}"}
_OPENING = [
    ["initialize", {}],
    ["launch", {"program": "game", "stopOnEntry": True}],
    ["configurationDone", {}],
]
_CONVERSATIONS = {
    "launch": [
        ["restart", {"arguments": {"program": "game", "scene": 1, "entry": 0, "seed": 5, "lenient": True}}],
        ["restart", {"arguments": {"program": "game", "time": "2001-02-03T04:05:06", "choose": [0]}}],
        ["restart", {"arguments": {"program": "game", "variables": {"intA[0]": 1}, "clicks": [[1, 2]]}}],
    ],
    "breakpoints": [
        ["setBreakpoints", {"source": _SOURCE, "breakpoints": [{"line": 20, **_STOPS}]}],
        ["setFunctionBreakpoints", {"breakpoints": [{"name": "SEEN0001:3"}]}],
        [
            "setInstructionBreakpoints",
            {"breakpoints": [{"instructionReference": "0x100000006", "offset": 0}]},
        ],
        ["setDataBreakpoints", {"breakpoints": [{"dataId": "intA[0]", "accessType": "write"}]}],
        [
            "setExceptionBreakpoints",
            {"filters": [], "filterOptions": [{"filterId": "check", "condition": "store < 9"}]},
        ],
        ["continue", {"threadId": 1}],
        ["stepBack", {"granularity": "instruction"}],
    ],
    "looking": [
        ["next", {}],
        ["stackTrace", {"startFrame": 0, "levels": 5}],
        ["scopes", {"frameId": 1}],
        ["variables", {"variablesReference": 1, "start": 0, "count": 5, "format": {"hex": True}}],
        ["setVariable", {"variablesReference": 1, "name": "intA[0]", "value": "5"}],
        ["setExpression", {"expression": "strS[0]", "value": '"a"', "frameId": 1}],
        ["evaluate", {"expression": "intA[0] + 1", "context": "watch", "frameId": 1}],
        ["completions", {"text": "int", "column": 3}],
        ["dataBreakpointInfo", {"name": "intA[0]"}],
    ],
    "code": [
        ["source", {"source": _SOURCE, "sourceReference": 2}],
        ["modules", {"startModule": 0, "moduleCount": 2}],
        ["breakpointLocations", {"source": _SOURCE, "line": 5, "endLine": 9}],
        ["gotoTargets", {"source": _SOURCE, "line": 12}],
        ["goto", {"targetId": 1}],
        ["disassemble", {"memoryReference": "0x100000006", "instructionCount": 4, "instructionOffset": -1}],
    ],
}


def _framed(conversation):
    bodies = (
        json.dumps({"seq": seq, "type": "request", "command": command, "arguments": arguments}).encode()
        for seq, (command, arguments) in enumerate(conversation, 1)
    )
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def _seeds():
    seeds = {name: json.dumps(requests).encode() for name, requests in _CONVERSATIONS.items()}
    return {**seeds, "framed": _framed(_CONVERSATIONS["code"])}


def conversation(name, content, scratch):
    if name != "framed":
        try:
            content = _framed(json.loads(content))
        except (ValueError, TypeError, RecursionError):
            return
    host = Host(lambda path, options: small_game())
    # The adapter answers even its own faults, and logs them.
    log, heard = logging.getLogger("oldbytes.dap"), BufferingHandler(1000)
    log.addHandler(heard)
    try:
        with writing_into(scratch), closing(Adapter(host, Sender(lambda data: None))) as adapter:
            for request in islice(read_requests([_framed(_OPENING), content[:99], content[99:]]), 30):
                adapter.handle(request)
                adapter.advance()
    finally:
        log.removeHandler(heard)
    for record in heard.buffer:
        if record.exc_info:
            raise record.exc_info[1]


TARGETS = {
    "debug-adapter": Target(_seeds, conversation),
}
