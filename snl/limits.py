"""Every limit on what snl will solve or play. docs/mathematics.md says what lies beyond them.

They are sizes and never times, so a question is answered or refused alike on every machine.
"""

MAX_SIZE = 10_000  # squares
MAX_FACES = 1_000
MAX_PLAYERS = 100

MAX_MOVES = 2_100_000  # states × faces in a board's table, which takes some seconds to fill
MAX_OUTCOMES = 2_000_000  # of a Model, over all its states and choices, unless it is given more
MAX_STATE_BYTES = 400_000_000  # that its states take, or as much more as it has more outcomes
MAX_STATE_BITS = 2**14  # of a number in a state. Stakes that double on have few distinct hashes.
MAX_RESOLVED_MOVES = 10**7  # in all the tables of a question that solves many variants of a game
MAX_MATRIX = 4_000  # states in a matrix that is written out in full, which takes 128 MB
MAX_NUMBERS = 40_000_000  # held at once: entries of a matrix's powers, or digits of fractions
MAX_OPERATIONS = 4 * 10**10  # multiplications in one factorisation, or in following a long game
MAX_RACE_TURNS = 8_000_000  # of all the players together

MAX_GAMES = 10**8  # in simulate, which keeps every one
MAX_TALLY = 10**15  # Counts pass through floats, which hold whole numbers up to 9e15.
MAX_GAME_ROLLS = 5 * 10**6  # expected of one simulated token, from any state that it can reach
MAX_ROLLS = 5 * 10**10  # expected in a whole simulation: a few minutes' work
