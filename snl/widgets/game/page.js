// The game on a page of its own: a WebSocket stands in for Jupyter. page.py is the other end.

import { showGame } from "./playable.js";
import { setText } from "../shared.js";
import { createModel, followTheme, ifAllowed } from "./standalone.js";

const RETRY_MS = 1000;
const BUSY = "The game is slow to answer. It will go on as soon as it can.";
const LOST =
  "The game cannot reach its server. Check that snl play is running. " +
  "This page keeps trying, and will go on where it was.";

const [trouble, el] = ["trouble", "game"].map((id) => document.getElementById(id));
const theme = followTheme();
const model = createModel(send);
const unanswered = new Set(); // the ids of requests
let socket = null;
let focused = null; // the control that was in use when the line went down

function send(request) {
  unanswered.add(request.id);
  socket.send(JSON.stringify(request));
}

/**
 * The game's memory lies in the tab's history, where a reload and Back find it. A reload that finds
 * no server wipes that, so the tab's storage has a copy, under the game's address and the bare one.
 */
function remember(memory, address) {
  if (memory === history.state) return; // Browsers ration these changes.
  const parts = [address.slice(1), theme && `theme=${encodeURIComponent(theme)}`];
  ifAllowed(() => sessionStorage.removeItem(query()));
  history.replaceState(memory, "", `?${parts.filter(Boolean).join("&")}`);
  for (const key of [query(), ""]) ifAllowed(() => sessionStorage.setItem(key, memory));
}

const query = () => location.search.replace(/^\?theme=[^&]*$/, "");
const recall = () => history.state ?? ifAllowed(() => sessionStorage.getItem(query()));

function hear({ traits, fits, memory, ...reply }) {
  if (!traits) {
    unanswered.delete(reply.answers);
    return model.emit("msg:custom", reply);
  }
  const isFirst = !model.get("_state");
  Object.assign(model.traits, traits, { site: fits ? location.origin + location.pathname : "" });
  if (el.inert) {
    el.inert = false;
    setText(trouble, "");
    focused?.focus({ preventScroll: true });
  }
  model.emit("change:_state");
  if (isFirst) {
    el.replaceChildren();
    showGame({ model, el }, { silence: BUSY });
  }
  remember(memory, fits ? traits._state.address : "");
}

/** The view stays as it is, with whatever is open or typed in it, until the line is back. */
function lose({ reason }) {
  if (!el.inert) focused = document.activeElement;
  el.inert = true;
  if (document.fullscreenElement) document.exitFullscreen();
  setText(trouble, reason || LOST);
  for (const id of unanswered) hear({ answers: id, problem: "" });
  model.emit("change:_state"); // A computer that was about to roll must wait.
  setTimeout(join, RETRY_MS);
}

function join() {
  socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
  socket.onopen = () => socket.send(JSON.stringify({ query: location.search, memory: recall() }));
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = lose;
}

join();
