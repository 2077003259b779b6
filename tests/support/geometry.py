"""How tangled a layout looks, measured without the designer's own geometry."""

from itertools import combinations


def crossings(board):
    """How many pairs of jumps cross, each taken as a straight line."""

    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    lines = [(board.cell(start), board.cell(end)) for start, end in board.jumps.items()]
    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(lines, 2)
    )
