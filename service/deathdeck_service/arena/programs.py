"""An entrant in any language, which reads a line of JSON for each decision, and writes one."""

import json
import os
import select
import shlex
import shutil
import subprocess
import time
from contextlib import suppress

from deathdeck import Event, Move, SeatView

PREFIX = "exec:"
MAX_ANSWER_BYTES = 65_536


class ProgramFault(Exception):
    """What the program did, to follow its name in a sentence."""


def read_command(name: str) -> list[str]:
    try:
        command = shlex.split(name.removeprefix(PREFIX))
    except ValueError as error:
        raise ProgramFault(f"is not a command: {error}.") from None
    if not command:
        raise ProgramFault("names no command.")
    if not shutil.which(command[0]):
        raise ProgramFault(f"cannot start: {command[0]!r} is not found, or is not executable.")
    return command


class Program:
    def __init__(self, name: str) -> None:
        # The watchdog kills its process group once its input closes. So however this process ends,
        # the program ends too, with whatever it has started.
        watch = ["sh", "-c", "read _; kill -s KILL 0"]
        self._watchdog = subprocess.Popen(watch, stdin=subprocess.PIPE, process_group=0)
        try:
            self._process = subprocess.Popen(
                read_command(name),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=self._watchdog.pid,
            )
        except OSError as error:
            self._watchdog.communicate()
            raise ProgramFault(f"cannot start: {error.strerror}.") from None
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        os.set_blocking(self._input, False)

    def ask(self, view: SeatView, events: list[Event], seconds: float) -> Move:
        line = self._exchange(json.dumps({"view": view, "events": events}).encode(), seconds)
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            move: Move = json.loads(line)["move"]
            return move
        shown = f"{line.decode(errors='replace').strip()!r:.200}"
        raise ProgramFault(
            f'printed {shown}, which is not one line of JSON with a "move". '
            "Anything else belongs on standard error."
        )

    def _exchange(self, question: bytes, seconds: float) -> bytes:
        unsent, answer, until = question + b"\n", b"", time.monotonic() + seconds
        while unsent or not (answer.strip() and answer.endswith(b"\n")):
            left, writing = until - time.monotonic(), [self._input] if unsent else []
            if left <= 0:
                raise ProgramFault(
                    f"gave no whole line within {seconds:g} s. "
                    "End each answer with a newline and flush it, or raise --move-seconds."
                )
            readable, writable, _ = select.select([self._output], writing, [], left)
            if readable:
                answer += (more := os.read(self._output, MAX_ANSWER_BYTES))
                if not more:
                    raise self._exit_fault()
                if len(answer) > MAX_ANSWER_BYTES:
                    raise ProgramFault(f"printed over {MAX_ANSWER_BYTES:,} bytes as one answer.")
            elif writable:
                try:
                    unsent = unsent[os.write(self._input, unsent) :]
                except BrokenPipeError:
                    raise self._exit_fault() from None
        return answer

    def _exit_fault(self) -> ProgramFault:
        try:
            code = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return ProgramFault("closed its input or its output without answering.")
        how = f"exited with status {code}" if code >= 0 else f"was killed by signal {-code}"
        return ProgramFault(f"{how} without answering.")

    def close(self) -> None:
        self._watchdog.communicate()
        with self._process:
            self._process.kill()  # It may have left the group.
