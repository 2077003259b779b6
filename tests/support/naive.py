"""The rules a second time, as plainly as possible. Nothing here comes from snl.

The solver and the simulator share one table of moves, so only this can catch a slip in a rule.
`board` and `rules` need the fields of snl.Board and snl.Rules: they are read as plain data.
"""


def move(board, rules, square, face, streak=0, began=None):
    """(the square where the token rests, whether it rolls again)."""
    end, again, _, _ = roll(board, rules, square, face, streak, began)
    return end, again


def roll(board, rules, square, face, streak=0, began=None):
    """(where it rests, whether it rolls again, whether it misses a turn, the squares it landed on).

    `streak` is the number of repeating faces just rolled in this turn, which began on `began`.
    """
    repeats = face in rules.again_on
    if rules.third_in_a_row is not None and repeats and streak == 2:
        if rules.third_in_a_row == "forfeit":
            return square, False, False, []
        if rules.third_in_a_row == "undo":
            return (square if began is None else began), False, False, []
        return rules.start, False, False, []

    if face == 0 or (square == 0 and len(rules.enter_on) > 0 and face not in rules.enter_on):
        return square, repeats, False, []

    here, direction = square, +1
    for _ in range(face):  # one square at a time, as a child counts
        if here == board.size:
            if rules.finish == "overshoot":
                break
            if rules.finish == "exact":
                return square, repeats, False, []
            direction = -1
        if here == 0 and direction == -1:
            break
        here += direction

    landings = [here]
    while here in board.jumps and (rules.chain_jumps or len(landings) == 1):
        here = board.jumps[here]
        landings.append(here)

    if here == board.size:
        return here, False, False, landings
    if here in board.miss_turn:
        return here, False, True, landings
    return here, repeats or here in board.roll_again, False, landings
