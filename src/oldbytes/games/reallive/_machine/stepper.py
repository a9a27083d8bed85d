"""The stepper: running elements, and the one place that advances."""

from __future__ import annotations

from abc import abstractmethod

from oldbytes.core import LimitError, limits
from oldbytes.debug import (
    Answer,
    ScriptError,
    Setup,
    Wait,
)

from .actions import Action, Actions
from .compiler.hot_code import Entry, Region
from .engine import Engine
from .engine.clock import LIVE_FRAME_MS
from .engine.effects import Call, Effect, Goto, Menu, Return, Savepoint, Sleep, Stop
from .engine.memory import (
    FRESH_INTS,
    FRESH_STRINGS,
    INT_L,
    STORE,
    STR_K,
)
from .engine.mixer import VOICE
from .engine.windows.rlbabel_dll import BabelState
from .program import OFFSET_MASK, Program


class Stepper(Engine):
    hot_steps = 200
    """How often `run` steps over an element before it compiles from there."""

    def __init__(self, program: Program, setup: Setup) -> None:
        super().__init__(program, setup)
        self._prepare = Actions(self)
        self._actions: dict[int, Action] = {}
        self._following: dict[int, int] = {}
        """By place, for every element that has been reached: the place of the next one."""
        self._entries: dict[int, Entry] = {}
        self._heat: dict[int, int] = {}
        self._compiled_limits = (0, 0)

    @property
    def position(self) -> int:
        return self.place

    def execute(self) -> None:
        try:
            effect = (self._actions.get(self.place) or self._action())()
            if self.wants_frame:
                self.wants_frame = False
                effect = Sleep(LIVE_FRAME_MS, effect, "input") if isinstance(effect, int | None) else effect
            self.advance(effect)
        except ScriptError as error:
            if error.code == "stuck":
                raise
            self.complain(error.code, error.message, "skipped")
            self.wants_frame = False
            self.advance(None)

    def run(self, steps: int) -> None:
        stop = self.steps + steps
        if not (self.on_read or self.on_write):
            self._run_compiled(stop)
        while self.status == "ready" and self.steps < stop:
            self.step()

    def _run_compiled(self, stop: int) -> None:
        if self._compiled_limits != (current := (limits.call_frames, limits.string_bytes)):
            self.forget_code()
            self._compiled_limits = current
        entries, heat, hot_steps = self._entries, self._heat, self.hot_steps
        unwritten = self.memory.unwritten
        while self.status == "ready" and self.steps < stop:
            if entry := entries.get(place := self.place):
                unwritten.clear()
                self.place, left = entry(stop - self.steps)
                if self.steps < stop - left:
                    self.steps = stop - left
                    continue
            heat[place] = count = heat.get(place, 0) + 1
            self.step()
            if count == hot_steps:
                region = Region(self, self._following, self.after)
                entries |= region.compile(place)
                # A run that starts in the middle of a trace is no reason to compile all of it again.
                heat |= dict.fromkeys(region.places, -10 * hot_steps)

    def resume(self, answer: Answer) -> None:
        if sleep := self.system.sleep:
            self.system.sleep = None
            self.clock.pass_time(sleep.milliseconds)
            self.clock.pollers = () if sleep.is_before else (self.place,)
            if sleep.is_before:
                self.execute()
            else:
                self.advance(sleep.result)
            return
        self.mixer.stop(VOICE)
        self.console.state.browsing, self.console.state.is_hidden = 0, False
        self.reply = answer
        try:
            self.execute()
        finally:
            self.reply = None

    def _action(self) -> Action:
        script = self.program.at(self.place)
        index = script.index_of(self.place)
        if index == len(script.code):
            return Stop
        self._following[self.place] = script.start + script.code.offsets[index + 1]
        try:
            action = self._actions[self.place] = self._prepare.of(script.element(index), script)
        except (RecursionError, LimitError):
            raise ScriptError("this element is nested too deeply to be run", code="limit") from None
        return action

    def advance(self, effect: Effect) -> None:
        """The one place where the position changes."""
        if effect is None:
            self.place = self._following.get(self.place) or self.after(self.place)
        elif isinstance(effect, int):
            self.memory.write_int(STORE, 0, effect)
            self.place = self.after(self.place)
        elif isinstance(effect, Goto):
            self.place = self._landing(effect.place)
        elif isinstance(effect, Call):
            self.place = self._enter(effect)
        elif isinstance(effect, Return):
            self.place = self._leave(effect)
        elif isinstance(effect, Wait):
            self.system.turns.clear()
            if self.pointer.asked_at != self.place:
                self.pointer.rest()
            self.wait(effect)
        elif isinstance(effect, Sleep):
            self._sleep(effect)
        elif isinstance(effect, Menu):
            self.open_menu(effect)
        elif isinstance(effect, Savepoint):
            self.console.end_message()
            self.memory.overwrite(effect.banks)
            self.show_scenery(effect.scenery)
            self.babel.state, self.pointer.group = BabelState(), None
            self.system.interruptions, self.system.pushed, self.system.takes_savepoints = (), (), True
            self.system.savepoint = effect if effect.scenery else None
            self.go_back_to(effect)
        else:
            self.halt()

    @abstractmethod
    def open_menu(self, menu: Menu) -> None:
        """Offer one of the engine's own menus, and advance when it is closed."""

    def _sleep(self, sleep: Sleep) -> None:
        if sleep.milliseconds > 0 and self.is_live and (sleep.until == "input" or not self.is_skipping):
            self.system.sleep = sleep
            self.wait(Wait("time", milliseconds=sleep.milliseconds))
        else:
            self.clock.pass_time(sleep.milliseconds)
            self.advance(sleep.result)

    def after(self, place: int) -> int:
        if following := self._following.get(place):
            return following
        script = self.program.at(place)
        return script.start + script.code.offsets[min(script.index_of(place) + 1, len(script.code))]

    def _landing(self, place: int) -> int:
        if place not in self._following and not self.program.holds(place):
            size = len(self.program.at(place).code.data)
            where = "past the end of the code" if place & OFFSET_MASK > size else "inside an instruction"
            raise ScriptError(f"the jump goes to 0x{place & OFFSET_MASK:X}, {where}", code="bad-jump")
        return place

    def _enter(self, call: Call) -> int:
        self.require_frames(1)
        target, cells = self._landing(call.place), self.memory.cells
        ints = [value for value in call.arguments if isinstance(value, int)]
        strings = [value for value in call.arguments if isinstance(value, bytes)]
        if len(ints) > len(FRESH_INTS) or len(strings) > len(FRESH_STRINGS):
            message = f"a call can pass 40 integers and 3 strings, not {len(ints)} and {len(strings)}"
            self.complain("bad-index", message, "the rest were dropped")
        self.stack.append((self.place, call.is_far, cells[INT_L], cells[STR_K], call.arguments))
        cells[INT_L], cells[STR_K] = FRESH_INTS, FRESH_STRINGS
        for index, number in enumerate(ints[: len(FRESH_INTS)]):
            self.memory.write_int(INT_L, index, number)
        for index, text in enumerate(strings[: len(FRESH_STRINGS)]):
            self.memory.write_string(STR_K, index, text)
        return target

    def _leave(self, effect: Return) -> int:
        word = "rtl" if effect.is_far else "ret"
        if not self.stack:
            self.complain("bad-return", f"{word} has no call to return from", "halted")
            self.halt()
            return self.place
        if self.stack[-1][1] != effect.is_far:
            message = f"{word} cannot return from a {'gosub' if effect.is_far else 'farcall'}"
            self.complain("bad-return", message, "returned all the same")
        place, _, self.memory.cells[INT_L], self.memory.cells[STR_K], _ = self.stack.pop()
        if effect.value is not None:
            self.memory.write_int(STORE, 0, effect.value)
        return place if effect.resumes else self.after(place)

    def forget_code(self) -> None:
        super().forget_code()
        for cache in (self._actions, self._entries, self._heat):
            cache.clear()
