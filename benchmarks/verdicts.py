"""How often `compare` rejects a sample. Run `python -m benchmarks.verdicts`."""

import numpy as np

import snl

CLASSIC = snl.solve("classic").turns
DRAWN_FROM = {
    "classic": CLASSIC,
    "a five-sided die": snl.solve("classic", snl.Rules(die=snl.Die.fair(5))).turns,
    "classic-48": snl.solve("classic-48").turns,
}


def rejected(exact: snl.Distribution, games: int) -> float:
    many = 10_000 if exact is CLASSIC else 2_000  # a standard error of 0.2%, and at most 1.1%
    draws = np.random.default_rng(games).multinomial(games, exact.pmf(np.arange(1_000)), many)
    samples = [
        snl.Sample.from_counts({k: n for k, n in enumerate(row) if n}) for row in draws.tolist()
    ]
    return sum(not snl.compare(sample, CLASSIC) for sample in samples) / many


if __name__ == "__main__":
    print("compare with classic: games", *DRAWN_FROM, sep=" | ")
    for games in (10, 30, 100, 1_000, 10**4, 10**5, 10**6):
        rates = [rejected(exact, games) for exact in DRAWN_FROM.values()]
        print(f"{games:,}", *(f"{rate:.1%}" for rate in rates), sep=" | ", flush=True)
