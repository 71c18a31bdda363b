// The round's clock, and forms that send a file or their text as it is:
//   data-upload="url"    on a form with a file input and a `text` field. Others go in the query.
//   data-opens="url"     goes there afterwards, with the answer's id added.

import { morph, parse, refresh, request } from "./live.js";

const ASK_MS = 10000;

const clocks = new WeakMap();

// The daemon says how long is left, so a device whose own clock is wrong still counts right.
function tick() {
  for (const clock of document.querySelectorAll("[data-left]")) {
    const { left } = clock.dataset;
    if (clocks.get(clock)?.left !== left) clocks.set(clock, { left, since: performance.now() });
    const seconds = Math.max(Math.ceil(left - (performance.now() - clocks.get(clock).since) / 1000), 0);
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    clock.classList.toggle("late", seconds <= clock.dataset.warning);
  }
}
setInterval(tick, 250);

// A player's phone has no stream. It asks, and goes on asking through a restart or a dead spot.
async function ask() {
  if (document.hidden) return;
  let connected = true;
  try {
    const answer = await request(location.href);
    if (!answer.ok) throw new Error(answer.statusText);
    morph(document.getElementById("main"), parse(await answer.text()).getElementById("main"));
  } catch {
    connected = false;
  }
  document.getElementById("disconnected").hidden = connected;
}
if (document.querySelector("[data-asks]")) {
  setInterval(ask, ASK_MS);
  document.addEventListener("visibilitychange", ask);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const { upload, opens } = form.dataset;
  if (!upload) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const { file, text, ...options } = Object.fromEntries(new FormData(form));
  const query = file.name ? new URLSearchParams(Object.entries(options).filter(([, v]) => v)) : "";
  const problem = form.querySelector("[role=alert]");
  form.ariaBusy = "true";
  try {
    const answer = await request(`${upload}?${query}`, { method: "POST", body: file.name ? file : text });
    const { id, detail } = await answer.json();
    problem.textContent = detail ?? "";
    if (answer.ok && opens) location.assign(opens + id);
    else if (answer.ok) form.reset();
  } catch {
    problem.textContent = form.dataset.unanswered;
  }
  form.ariaBusy = null;
  refresh();
});
