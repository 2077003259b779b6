// The game on a page of its own: a WebSocket stands in for Jupyter. page_game.py is the other end.
// The game's memory lies in the tab's history, so a reload and Back find it, and a link does not.

import { showGame } from "./playable.js";
import { setText } from "../shared.js";

const RETRY_MS = 1000;
const BUSY = "The game is slow to answer. It will go on as soon as it can.";
const LOST =
  "The game cannot reach its server. Check that snl play is running. " +
  "This page keeps trying, and will go on where it was.";

const [trouble, el] = ["trouble", "game"].map((id) => document.getElementById(id));
const theme = new URLSearchParams(location.search).get("theme");
const system = matchMedia("(prefers-color-scheme: dark)");
let closeView = () => {};

function followTheme() {
  const dark = theme ? /dark/i.test(theme) : system.matches;
  document.documentElement.toggleAttribute("data-snl-dark", dark);
}

/** As much of a Jupyter widget's model as the view uses. */
function createModel(socket) {
  const traits = {};
  const listeners = {};
  return {
    traits,
    get: (name) => traits[name],
    on: (event, listener) => (listeners[event] ??= new Set()).add(listener),
    off: (event, listener) => listeners[event].delete(listener),
    emit: (event, detail) => listeners[event]?.forEach((listener) => listener(detail)),
    send: (request) => socket.send(JSON.stringify(request)),
  };
}

function remember(memory, address) {
  const parts = [address.slice(1), theme && `theme=${encodeURIComponent(theme)}`];
  if (memory === history.state) return; // Browsers ration these changes.
  history.replaceState(memory, "", `?${parts.filter(Boolean).join("&")}`);
}

function join() {
  const socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
  const model = createModel(socket);

  socket.onopen = () => model.send({ query: location.search, memory: history.state });
  socket.onmessage = ({ data }) => {
    const { traits, fits, memory, ...reply } = JSON.parse(data);
    if (!traits) return model.emit("msg:custom", reply);
    const isFirst = !model.get("_state");
    Object.assign(model.traits, traits, { site: fits ? location.origin + location.pathname : "" });
    model.emit("change:_state");
    if (isFirst) {
      closeView();
      el.replaceChildren();
      el.inert = false;
      setText(trouble, "");
      closeView = showGame({ model, el }, BUSY);
    }
    remember(memory, fits ? traits._state.address : "");
  };
  socket.onclose = ({ reason }) => {
    closeView();
    el.inert = true;
    if (document.fullscreenElement) document.exitFullscreen();
    setText(trouble, reason || LOST);
    setTimeout(join, RETRY_MS);
  };
}

system.addEventListener("change", followTheme);
followTheme();
join();
