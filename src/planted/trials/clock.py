"""Clocks that stand still while Numba compiles or loads a kernel, which no trial should be charged for."""

from time import perf_counter, process_time

from numba.core import event


class _Compiling(event.Listener):  # type: ignore[misc]
    depth = 0
    wall = cpu = 0.0

    def on_start(self, _: object) -> None:
        if self.depth == 0:
            self.since = perf_counter(), process_time()
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.wall += perf_counter() - self.since[0]
            self.cpu += process_time() - self.since[1]


COMPILING = _Compiling()
event.register("numba:compiler_lock", COMPILING)


def wall() -> float:
    return perf_counter() - COMPILING.wall


def cpu() -> float:
    return process_time() - COMPILING.cpu
