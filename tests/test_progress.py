"""Slow work shows a bar and can be interrupted. A test has no patience, so all work is slow."""

import pytest
import tqdm.auto

import snl
from snl import progress

WORK = {
    "Playing": lambda: snl.simulate("classic", games=10**6),
    "Designing": lambda: snl.design_many(3, ladders=1, snakes=1, mean=28, tolerance=5),
    "Removing each jump": lambda: snl.jump_effects("classic"),
}


def test_quick_work_shows_no_bar(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 1e9)
    monkeypatch.setattr(tqdm.auto, "tqdm", pytest.fail)
    assert list(progress.progress("abc", "Spelling")) == ["a", "b", "c"]


@pytest.mark.parametrize("label", WORK)
def test_slow_work_shows_a_bar_and_stops_on_an_interrupt(monkeypatch, label):
    def bar(items, *, desc, **options):
        if desc == label:
            raise KeyboardInterrupt
        return items

    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "PATIENCE", -1)
    monkeypatch.setattr(tqdm.auto, "tqdm", bar)
    with pytest.raises(KeyboardInterrupt):
        WORK[label]()
