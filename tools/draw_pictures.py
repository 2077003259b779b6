"""Draw the manual's still pictures into docs/images."""

import tempfile
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import snl

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def lengths() -> None:
    rules = snl.Rules(finish="exact")
    games = snl.simulate("classic", rules, games=100_000, rng=1).turns
    snl.plot.lengths(games, snl.solve("classic", rules).turns)
    plt.savefig(IMAGES / "lengths.png", dpi=107)


def pages() -> None:
    desk = Image.new("RGB", (1290, 900), "#dfe3e6")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.png")
        special = replace(snl.BOARDS["gentle-slopes"], miss_turn=(22, 56, 99), roll_again=(6, 40))
        house_rules = snl.Rules(finish="exact", again_on=(6,))
        for place, (board, rules) in enumerate([("hillside", None), (special, house_rules)]):
            snl.draw(board, grey=bool(place)).save(path, tally=True, rules=rules)
            with Image.open(path) as page:
                desk.paste(page.convert("RGB").resize((600, 849)), (30 + 630 * place, 25))
    desk.quantize(256, Image.Quantize.FASTOCTREE).save(IMAGES / "pages.png", optimize=True)


if __name__ == "__main__":
    lengths()
    pages()
