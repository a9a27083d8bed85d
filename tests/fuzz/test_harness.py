"""The harness notices each kind of fault."""

import signal
from random import Random

import pytest

from fuzz.harness import Hang, Target, attempt, must_succeed, shrink, signature
from fuzz.mutations import mutate
from oldbytes import FormatError


def target_of(parse):
    return Target(dict, lambda name, content, scratch: parse(content))


def refuse(content):
    raise FormatError("expected something else")


def test_a_result_and_an_error_pass_and_anything_else_is_raised():
    assert attempt(target_of(int), "", b"1")
    assert not attempt(target_of(refuse), "", b"1")
    with pytest.raises(ValueError, match="invalid literal"):
        attempt(target_of(int), "", b"x")


def test_an_error_is_a_fault_where_the_step_must_succeed():
    with pytest.raises(AssertionError, match="packing was refused"):
        attempt(target_of(must_succeed("packing")(refuse)), "", b"")


@pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="this system has no timer of CPU time")
def test_a_hang_is_ended():
    def spin(content):
        while True:
            pass

    with pytest.raises(Hang):
        attempt(target_of(spin), "", b"", seconds=0.05)


def test_an_input_shrinks_to_what_the_fault_needs():
    target = target_of(lambda content: content.decode("ascii"))
    with pytest.raises(UnicodeDecodeError) as fault:
        attempt(target, "", b"\xff")
    assert shrink(target, "", b"some text \xff and more", signature(fault.value)) == b"\xff"


@pytest.mark.parametrize("content", [b'{"a": [1, "b"]}', b"name 12\nother 3\n", bytes(range(40))])
def test_mutations_vary_and_follow_their_seed(content):
    first, second = ([mutate(content, [content], Random(seed)) for seed in range(50)] for _ in range(2))
    assert first == second
    assert len(set(first)) > 35
