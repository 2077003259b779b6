// The game in one file. It looks moves up in the tables of portable.py, and takes turns.

import { chancesOf, counted, luckOf } from "./odds.js";
import { showGame } from "./playable.js";
import { createModel, followTheme, ifAllowed } from "./standalone.js";
import { createTally, kept } from "./tally.js";

/** A face's number, from the system's secure generator. */
function randomFace(chances) {
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  let left = (high + low / 2 ** 32) / 2 ** 32;
  return chances.findIndex((chance, face) => (left -= chance) < 0 || face === chances.length - 1);
}

/** Where these faces lead, with so many seats. A token that waits spends its turn on any move. */
function replay({ states }, seats, faces) {
  const [at, turns, rolls] = [0, 0, 0].map((zero) => Array(seats).fill(zero));
  const now = { at, turns, rolls, turn: 0, winner: null, told: [], skipped: [], last: null };
  for (const face of faces) {
    const seat = now.turn;
    const [to, again, words, hops, jumps, special] = states[at[seat]].moves[face];
    Object.assign(now, { skipped: [], last: { seat, again, hops, jumps, special } });
    now.told = [`Player ${seat + 1} ${words}`, ...now.told.slice(0, 1)];
    [at[seat], rolls[seat], turns[seat]] = [to, rolls[seat] + 1, turns[seat] + !again];
    if (!states[to].moves.length) now.winner = seat;
    if (again || now.winner !== null) continue;
    while (states[at[(now.turn = (now.turn + 1) % seats)]].waits) {
      [at[now.turn]] = states[at[now.turn]].moves[0];
      turns[now.turn]++;
      now.skipped.push(now.turn + 1);
    }
  }
  return now;
}

function whatsNext({ turn, winner, rolls, last, skipped }) {
  const who = `Player ${turn + 1}`;
  if (winner !== null) return `${who} wins in ${counted(rolls[winner], "roll")}!`;
  if (!last || last.again) return last ? `${who} rolls again.` : `New game. ${who} rolls first.`;
  const others = skipped.slice(0, -1).join(", ");
  const missing = others
    ? `Players ${others} and ${skipped.at(-1)} miss`
    : `Player ${skipped} misses`;
  return skipped.length ? `${missing} a turn. ${who} to roll.` : `${who} to roll.`;
}

function recordNews(rolls, record) {
  if (!record) return "That is the first record here.";
  if (rolls < record) return `A new record! The old one was ${counted(record, "roll")}.`;
  return rolls > record
    ? `The record is still ${counted(record, "roll")}.`
    : "That equals the record.";
}

function placesOn({ spots, crowds }, squares) {
  return squares.map((square, seat) => {
    if (!square) return crowds[0][squares.length - 1][seat];
    const here = (others) => others.filter((other) => other === square).length;
    const [x, y, scale] = crowds[1][here(squares) - 1][here(squares.slice(0, seat))];
    return [x + spots[square][0] - spots[1][0], y + spots[square][1] - spots[1][1], scale];
  });
}

export function openPage({ setup: usual, finishes, boards, games, verdicts, stuck }) {
  const tally = createTally();
  const gameFor = ({ board, finish }) => games[`${board} ${finish}`];
  const isPlayable = (setup) =>
    gameFor(setup) && /^(?:(?:^|,)(?:person|computer)){1,4}$/.test(setup.players);
  const kinds = () => match.setup.players.split(",");
  let match; // all that a reload needs, which the tab's history keeps
  let step = 0;

  function start(changes, notices = []) {
    const setup = { ...match?.setup, ...changes };
    if (!isPlayable(setup)) return "This file does not hold that game.";
    const id = `${Date.now()}-${Math.random()}`;
    match = { version: 1, id, key: gameFor(setup).key, setup, faces: [], news: "" };
    show({ notices, isNew: true });
  }

  function roll({ step: asked, by }) {
    const game = gameFor(match.setup);
    if (asked !== step || by !== model.get("_state").roller) return;
    match.faces.push(randomFace(game.chances));
    const { winner, rolls, turns } = replay(game, kinds().length, match.faces);
    kept(game.key, (own) => {
      if (turns.length === 1) own.solo[match.id] = [turns[0], winner !== null];
      if (kinds()[winner] !== "person") return;
      match.news = recordNews(rolls[winner], own.record);
      own.record = Math.min(rolls[winner], own.record ?? Infinity);
    });
    show({ moved: true });
  }

  const actions = {
    roll,
    new_game: () => start({}),
    board: ({ key }) => start({ board: key }),
    exact: ({ on }) => start({ finish: finishes[Number(on)] }),
    count: ({ count }) =>
      start({
        players: `${Array.from({ length: count }, (_, seat) => kinds()[seat] ?? "computer")}`,
      }),
    seat({ seat, kind }) {
      match.setup.players = `${kinds().map((old, s) => (s === seat ? kind : old))}`;
      show({});
    },
  };
  const model = createModel(async ({ id, action, details }) => {
    await null; // The view expects its answer later, as from Python.
    model.emit("msg:custom", { answers: id, problem: actions[action](details) ?? "" });
  });

  function show({ moved = false, isNew = false, notices = [] }) {
    const [game, board] = [gameFor(match.setup), boards[match.setup.board]];
    const now = replay(game, kinds().length, match.faces);
    const { turn, winner, last } = now;
    const states = now.at.map((state) => game.states[state]);
    const trapped = states.map(
      (state, seat) => last && state.trapped && !(last.again && seat === turn),
    );
    const isOver = winner !== null || trapped.every(Boolean);
    const { record, solo, isSaved } = kept(game.key);
    const offered = Object.entries(boards).map(([key, { name }]) => [key, name]);
    const choices = { boards: offered, board: match.setup.board, bounce: finishes[1] === "bounce" };
    if (isNew) model.traits._table = { ...board.table, ...game.table, ...choices };
    model.traits._state = {
      step: (step += moved || isNew),
      players: kinds().map((kind, s) => ({
        kind,
        where: states[s].where + (trapped[s] ? ", trapped" : ""),
      })),
      waiting: [...states.keys()].filter((seat) => states[seat].waits),
      places: placesOn(
        board,
        states.map(({ square }) => square),
      ),
      turn: isOver ? null : turn,
      roller: isOver ? null : kinds()[turn],
      winner,
      move: moved && {
        ...last,
        thrown: true,
        hops: last.hops.map((square) => board.spots[square]),
        jumps: last.jumps.map((start) => board.jumps[start]),
      },
      face: game.table.faces[match.faces.at(-1)] ?? null,
      told: now.told,
      next: isOver && winner === null ? stuck : whatsNext(now),
      record: record && counted(record, "roll"),
      news: match.news,
      chances: chancesOf(game, now),
      luck: winner === null ? null : luckOf(game, states.length, now.turns[winner], verdicts),
      ...{ entered: [], switches: [], address: "", notices },
    };
    model.emit("change:_state");
    const others = Object.keys(solo).filter((id) => id !== match.id || solo[id][1]);
    const curve = (turns) => luckOf(game, 1, turns, verdicts);
    tally.show(
      `${board.name}, ${match.setup.finish} finish`,
      others.map((id) => solo[id]),
      isSaved,
      curve,
    );
    const query = new URLSearchParams({ ...addressed(), ...match.setup });
    ifAllowed(() => history.replaceState(match, "", `?${query}`.replaceAll("%2C", ",")));
  }

  const addressed = () => Object.fromEntries(new URLSearchParams(location.search));
  const { board, players, finish } = { ...usual, ...addressed() };
  const before = history.state;
  if (before?.version === 1 && gameFor(before.setup)?.key === before.key) {
    match = before;
    show({ isNew: true });
  } else if (start({ board, players, finish })) {
    start(usual, ["This file does not hold the game in the address, so it opens on its own."]);
  }
  followTheme();
  document.getElementById("game").replaceChildren();
  showGame({ model, el: document.getElementById("game") }, { simple: tally.element });
}
