// Chances for the game in one file, from its table of moves. They are held to commentary.py's.

const UNSEEN = 1e-13; // a chance too small to follow
const MOST_WORK = 3e7; // moves followed for one state, which is about a second on a phone

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const after = (tail, turns) => tail[Math.min(turns, tail.length - 1)];

function percent(chance) {
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  const share = Number((100 * chance).toPrecision(12));
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" };
  return share < 0.1 ? "<0.1%" : share > 99.9 ? ">99.9%" : `${share.toLocaleString("en", digits)}%`;
}

/** The chance that a token in a state is unfinished after 0, 1, ... turns. False if out of reach. */
export function tailOf({ states, chances }, start) {
  const tail = [1];
  let mass = Float64Array.from(states, (_, state) => state === start);
  for (let work = 0; states[start].tail === undefined;) {
    const resting = new Float64Array(states.length);
    for (let rolling; sum(mass) > UNSEEN ** 2; mass = rolling) {
      rolling = new Float64Array(states.length);
      states.forEach(({ moves }, from) => {
        if (!mass[from]) return;
        moves.forEach(
          ([to, again], i) => ((again ? rolling : resting)[to] += mass[from] * chances[i]),
        );
      });
      work += states.length * chances.length;
    }
    mass = resting.map((share, state) => (states[state].moves.length ? share : 0));
    const doomed = sum(mass.filter((_, state) => states[state].trapped));
    tail.push(sum(mass));
    if (tail.at(-1) - doomed < UNSEEN) states[start].tail = [...tail, doomed];
    else if (work > MOST_WORK) states[start].tail = false;
  }
  return states[start].tail;
}

/** Each seat's chance of winning, if `turn` rolls next. Tokens never meet, so chances multiply. */
export function chancesOf(game, { at, turn, winner }) {
  if (!tailOf(game, 0)) return null; // Each other state would take as long to give up on.
  const tails = winner === null ? at.map((state) => tailOf(game, state)) : [];
  if (tails.includes(false)) return null;
  const place = (seat) => (seat - turn + at.length) % at.length;
  const wins = at.map((_, seat) => {
    if (winner !== null) return Number(seat === winner);
    const inRound = (before, k) => {
      const others = tails.map((tail, s) =>
        s === seat ? 1 : after(tail, k + (place(s) < place(seat))),
      );
      return others.reduce((a, b) => a * b, Math.max(before - after(tails[seat], k + 1), 0));
    };
    return sum(tails[seat].map(inRound));
  });
  return wins.map((share, seat) => {
    const isSure = wins.every((other, s) => s === seat || !other) && !tails[seat]?.at(-1);
    return { share, words: percent(isSure ? 1 : Math.min(share, 1 - UNSEEN)) };
  });
}

/** A win in so many turns, among all games with as many players: in words, and as bars. */
export function luckOf(game, players, turns, verdicts) {
  const tail = tailOf(game, 0);
  if (!tail) return null;
  const longer = (k) => after(tail, k) ** players;
  const [quicker, slower] = [Number((1 - longer(turns - 1)).toFixed(14)), longer(turns)];
  const place = Number(((quicker + 1 - slower) / 2).toPrecision(12));
  const [, verdict] = verdicts.find(([limit]) => place < limit);
  const share = (chance) => (chance > 0 ? percent(chance) : "none");
  const most = tail.findIndex((_, k) => 1 - longer(k) >= 0.99 * (1 - longer(Infinity)));
  const last = Math.max(turns + 1, most);
  const step = Math.ceil(last / 60);
  const bar = (_, n) => Math.max(longer(n * step) - longer((n + 1) * step), 0);
  const bars = Array.from({ length: Math.ceil(last / step) }, bar);
  const games = players === 1 ? "solo games" : `${players}-player games`;
  const words =
    `${verdict} The winner took ${counted(turns, "turn")}. Of all ${games}, ` +
    `${share(quicker)} are quicker and ${share(slower)} take longer.`;
  const own = Math.floor((turns - 1) / step);
  return { words, bars, step, own, last: counted(bars.length * step, "turn") };
}
