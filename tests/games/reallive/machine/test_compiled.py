"""The compiled code against the plain stepper, and both against rlvm."""

import json
import re
import tracemalloc
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oldbytes
from oldbytes.core import limits
from oldbytes.debug import open_machine, run
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from tests.games.reallive.machine.random_programs import FAR_ROUTINE, OPERATORS, Generator
from tests.games.reallive.machine.scripts import FOR_RLVM, machine_of, run_rlvm, write_game


def twins(*sources, **options):
    plain, quick = machine_of(*sources, **options), machine_of(*sources, **options)
    quick.hot_steps = 2
    heard = [], []
    plain.listeners.append(heard[0].append)
    quick.listeners.append(heard[1].append)
    return plain, quick, heard


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.booleans(), st.booleans(), st.integers(65, 2000))
def test_compiled_code_does_what_the_stepper_does(seed, lenient, debug, stride):
    source = Generator(seed, wild=True).program(turns=12)
    plain, quick, heard = twins(source, FAR_ROUTINE, lenient=lenient, debug=debug)
    while plain.status == "ready":
        quick.run(stride)
        for _ in range(stride):
            plain.step()
        assert quick.snapshot() == plain.snapshot()
    assert heard[0] == heard[1]
    assert quick.visited() == plain.visited()


def test_a_hot_loop_leaves_the_stepper():
    machine = machine_of(
        "top:;;intA[0] += 1;;gosub sub;;goto top;;sub:;;strlen(strS[0]);;farcall(2);;ret", "rtl"
    )
    stepped = []
    execute = machine.execute
    machine.execute = lambda: stepped.append(execute())
    machine.run(800_001)
    assert machine.read("intA[0]") == 100_000
    assert len(stepped) < 3000


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("top:;;intA[0] += 1;;intB[intA[0]] = 1;;goto top", "bad-index"),
        ("intA[0] = 900;;top:;;intA[0] -= 1;;intA[1] = intB4b[intA[0]];;goto top", "bad-index"),
        ("top:;;intA[0] += 1;;gosub top", "frame-limit"),
        ('top:;;strcat(strS[0], "ab");;goto top', "string-limit"),
        ("CallStackNop(20);;top:;;intA[0] += 1;;goto_case(intA[0] / 500) {0: top}", "bad-jump"),
    ],
)
def test_a_fault_in_compiled_code_is_the_steppers_fault(source, code):
    plain, quick, _ = twins(source, debug=True)
    with limits.changed(string_bytes=999, call_frames=700):
        quick.run(100_000)
        while plain.status == "ready":
            plain.step()
    assert quick.fault.code == code
    assert quick.snapshot() == plain.snapshot()


def test_strings_stay_data():
    text = "');raise SystemExit#{0}"
    machine = machine_of(f'top:;;strcpy(strS[0], "{text}");;goto top')
    machine.run(5000)
    assert machine.read("strS[0]") == text


def test_a_long_expression_is_left_to_the_stepper():
    machine = machine_of("top:;;intA[0] = 1" + " / store" * 140 + " + intA[0];;goto top")
    machine.run(2001)
    assert machine.read("intA[0]") == 1000


def test_a_restored_machine_goes_on_in_compiled_code():
    machine = machine_of("top:;;intL[0] += 1;;intA[intL[0] % 900] += intL[0];;goto top")
    machine.run(3000)
    snapshot, saved = machine.snapshot(), json.dumps(state_to_json(machine))
    machine.run(5000)
    later = machine.snapshot()
    for restore in (lambda: machine.restore(snapshot), lambda: restore_from_json(machine, json.loads(saved))):
        restore()
        machine.run(5000)
        assert machine.snapshot() == later


def test_memory_stays_flat():
    machine = machine_of(
        'top:;;rnd(9);;wait(1);;Timer;;objMove(1, store, 2);;TextPos(0, 0);;"x";;msgClear;;goto top'
    )
    machine.run(3000)
    tracemalloc.start()
    machine.run(40_000)
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 50_000


def test_random_programs_give_rlvms_values(program, tmp_path):
    source = ";;".join(Generator(seed, wild=False).program(turns=5) for seed in range(25))
    write_game(tmp_path, source + ";;end", FAR_ROUTINE, settings=FOR_RLVM)
    theirs = re.findall(r"^DebugMessage: (.*)$", run_rlvm(program, tmp_path).decode("cp932"), re.MULTILINE)
    with oldbytes.open(tmp_path) as workspace:
        machine = open_machine(workspace)
        machine.hot_steps = 2
        ours = run(machine)
    assert ours.status == "halted"
    assert len(ours.printed) == 25 * 28
    assert list(ours.printed) == theirs


def test_no_wrap_or_sign_test_that_matters_is_left_out():
    """The compiler drops those that the operands' bounds rule out, so try the ends of every range."""
    random, edges = Random(1), [0, 1, -1, 2, 31, 32, 2**30, 2**31 - 1, 1 - 2**31, -(2**31)]

    def expression(depth):
        if not depth:
            return random.choice(["intA[0]", "intA[1]", "intA8b[3]", f"({random.choice(edges)})"])
        left, right = expression(depth - 1), expression(random.randrange(depth))
        return f"{random.choice(['', '', '- '])}({left} {random.choice(OPERATORS[:11])} {right})"

    lines = [f"intB[{at}] = {expression(1 + at % 3)}" for at in range(200)]
    plain, quick, _ = twins(f"top:;;{';;'.join(lines)};;goto top")
    quick.run(201 * 20)
    for first, second in product(edges, repeat=2):
        for machine in plain, quick:
            machine.write("intA[0]", first)
            machine.write("intA[1]", second)
        quick.run(300)  # The stepper does the last few, which are others each time.
        for _ in range(201):
            plain.step()
        assert quick.variables() == plain.variables()
