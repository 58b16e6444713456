"""A random generator whose answers we choose, so that fairness can be decided and not guessed.

The random module is rerouted through it too, before any student code can import from it.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from types import SimpleNamespace
from typing import Any, TypedDict

_Random = random.Random
CONTINUOUS = 2**52  # How many answers random() has when it is not put on a grid.
MOST_PATHS = 4000
_MARGIN = 2**-32


class Tally(TypedDict):
    counts: list[tuple[Any, int]]  # Each outcome, with how often it came up.
    used: list[str]


class Run:
    """The draws of one call. They follow `script` while it lasts, and then `rest`."""

    def __init__(
        self, rest: Callable[[int], int], script: Iterable[int] = (), grid: int = 0
    ) -> None:
        self._script, self._rest, self.grid = iter(script), rest, grid
        self.sizes: list[int] = []
        self.answers: list[int] = []
        self.used: set[str] = set()
        self.reseeded: set[Generator] = set()

    def __enter__(self) -> "Run":
        Generator.run = self
        return self

    def __exit__(self, *_: object) -> None:
        Generator.run = None

    def below(self, size: int) -> int:
        scripted = next(self._script, None)
        answer = self._rest(size) if scripted is None else scripted % size
        self.sizes.append(size)
        self.answers.append(answer)
        return answer


class Generator(_Random):
    """Behaves as random.Random, except during a Run, when that supplies its answers."""

    run: Run | None = None
    source = "module"

    def seed(self, a: Any = None, version: int = 2) -> None:
        run = Generator.run
        if run is not None and self.source == "given":
            run.used.add("reseeded")
        if run is not None and a is not None:
            run.reseeded.add(self)
        super().seed(0 if a is None else a, version)

    def random(self) -> float:
        run = self._run()
        if run is None:
            return super().random()
        run.used.add("continuous")
        size = run.grid or CONTINUOUS
        # Any nearer to 1, and correct arithmetic such as 1 + r * n would round up.
        return min(max((run.below(size) + 0.5) / size, _MARGIN), 1 - _MARGIN)

    def getrandbits(self, k: int) -> int:
        run = self._run()
        return super().getrandbits(k) if run is None else run.below(1 << k)

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        low, high = (0, start) if stop is None else (start, stop)
        run = Generator.run
        if run and not run.reseeded and type(low) is type(high) is int and low < high and step == 1:
            run.used.add(self.source)  # The usual case, spared three layers of calls.
            return low + run.below(high - low)
        return super().randrange(start, stop, step)

    def _randbelow(self, n: int) -> int:
        if n <= 0:
            raise IndexError("Cannot choose from an empty sequence")
        run = self._run()
        if run is None:
            return int(self._randbelow_with_getrandbits(n))  # type: ignore[attr-defined]
        return run.below(n)

    def shuffle(self, x: Any) -> None:
        _note_library_call()
        super().shuffle(x)

    def sample(self, population: Any, k: int, **options: Any) -> list[Any]:
        if k > 1:  # A sample of one is only a draw.
            _note_library_call()
        return super().sample(population, k, **options)

    def _run(self) -> Run | None:
        run = Generator.run
        if run is None:
            return None
        if self not in run.reseeded:
            run.used.add(self.source)
            return run
        if "given" not in run.used:  # Seeded from the caller's generator, it would be in order.
            run.used.add("reseeded")
        return None


def _note_library_call() -> None:
    if Generator.run is not None:
        Generator.run.used.add("library")


class Chance:
    """A probe's way to steer draws: `lab.chance`."""

    def __init__(self) -> None:
        self.rng = Generator()
        self.rng.source = "given"
        self._module = Generator()
        self._stream = _Random(0)
        self.real_module = SimpleNamespace(**{**vars(random), "Random": _Random})

    def take_over(self) -> None:
        for name in random.__all__:
            vars(random)[name] = getattr(self._module, name, Generator)

    def restart(self, seed: int = 0) -> None:
        self._module.seed(seed)
        self._stream.seed(seed)

    def ordinary(self, seed: Any) -> random.Random:
        """A real generator, for play. Code that uses the random module is seeded alike."""
        self._module.seed(f"module {seed}")
        return _Random(seed)

    def scripted(self, script: Iterable[int] = ()) -> Run:
        """Give these answers first (0 is the lowest, -1 the highest), and then seeded ones."""
        return Run(self._seeded, script)

    def walk(self, trial: Callable[[], Hashable], grid: int) -> Tally | None:
        """Try every sequence of answers. None if there are too many, as with a retry loop."""
        ways: Counter[tuple[Hashable, int]] = Counter()
        used: set[str] = set()
        script: list[int] = []
        for _ in range(MOST_PATHS):
            with Run(self._lowest, script, grid) as run:
                outcome = trial()
            paths = math.prod(run.sizes)
            if paths > MOST_PATHS or len(run.sizes) > 40:
                return None
            ways[outcome, paths] += 1
            used |= run.used
            script = run.answers
            while script and script[-1] + 1 == run.sizes[len(script) - 1]:
                script.pop()
            if not script:
                break
            script[-1] += 1
        else:
            return None
        total = math.lcm(*(paths for _, paths in ways))
        counts: Counter[Hashable] = Counter()
        for (outcome, paths), times in ways.items():
            counts[outcome] += times * total // paths
        return {"counts": list(counts.items()), "used": sorted(used)}

    def sample(self, trial: Callable[[], Hashable], times: int) -> Tally:
        counts: Counter[Hashable] = Counter()
        used: set[str] = set()
        for _ in range(times):
            with self.scripted() as run:
                counts[trial()] += 1
            used |= run.used
        return {"counts": list(counts.items()), "used": sorted(used)}

    def _seeded(self, size: int) -> int:
        # 32 spare bits make the remainder's bias far too small for any test here to see.
        return self._stream.getrandbits(size.bit_length() + 32) % size

    def _lowest(self, size: int) -> int:
        """Answer 0, until that seems to be keeping a retry loop going."""
        run = Generator.run
        return self._seeded(size) if run is not None and len(run.sizes) > 40 else 0
