// What taps do, as the markup says:
//   data-dialog="url"    shows that fragment in the dialog.
//   data-preview="url"   on a form: after each change, fills its <output> from the url.
//   data-calls='[[method, path, body], ...]'   on a button or a form: calls the API, in order.
//     A form's fields go into the first body: "a.b" nests, "a:json" is parsed, empty is null.
//     In a later call, "$id" and "$revision" are those that the one before answered with.
//   data-confirm="text"  asks first.
//   data-then="url"      goes there afterwards ("" reloads), and not just refreshes.
//   data-show="url"      posts the last answer there, and shows the fragment in the dialog.

import { parse, refresh, request } from "./live.js";

const TYPING_MS = 120;
const YEAR_S = 365 * 24 * 3600;

const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
const noAnswer = document.body.dataset.noAnswer;
// Calls that got no answer keep their Idempotency-Key, so a second tap cannot do them twice.
const unanswered = new Map();
let previews = 0;
let reopen;

function complain(text) {
  toast.textContent = text;
  toast.showPopover();
}

async function fragment(url, options) {
  const answer = await request(url, options);
  const page = parse(await answer.text());
  if (answer.ok) return [...page.body.childNodes];
  throw { detail: page.querySelector("[data-problem]")?.textContent };
}

async function openDialog(url, options) {
  document.getElementById("dialog-body").replaceChildren(...(await fragment(url, options)));
  if (!dialog.open) dialog.showModal();
  reopen = () => openDialog(url, options).catch(() => dialog.close());
  dialog.querySelector("form[data-preview]")?.dispatchEvent(new Event("input", { bubbles: true }));
}

// What was on show cannot be tapped until it is that of the form as it stands.
async function preview(form) {
  const [output, mine] = [form.querySelector("output"), ++previews];
  output.inert = true;
  await new Promise((done) => setTimeout(done, TYPING_MS));
  if (mine !== previews) return;
  const url = `${form.dataset.preview}?${new URLSearchParams(new FormData(form))}`;
  const shown = await fragment(url).catch((problem) => [problem.detail ?? noAnswer]);
  if (mine !== previews) return;
  output.replaceChildren(...shown);
  output.inert = false;
  const tapped = output.querySelector(".tapped");
  if (tapped) form.querySelector(".by-tiles .tapped").replaceWith(tapped);
}

function fill(body, form) {
  for (const field of form.elements) {
    if (!field.name || field.matches(":disabled") || (field.type === "radio" && !field.checked)) continue;
    const [path, kind] = field.name.split(":");
    const keys = path.split(".");
    const last = keys.pop();
    let value = field.type === "checkbox" ? field.checked : field.value || null;
    if (kind === "json") value = JSON.parse(value);
    keys.reduce((part, key) => (part[key] ??= {}), body)[last] = value;
  }
}

async function call(calls) {
  const what = JSON.stringify(calls);
  const key = unanswered.get(what) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.set(what, key);
  let last;
  for (const [step, [method, path, body]] of calls.entries()) {
    const carried = new Map(last && [["$id", last.id], ["$revision", last.revision]]);
    const answer = await request(path, {
      method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": `${key}-${step}` },
      body: JSON.stringify(body, (_, value) => carried.get(value) ?? value),
    });
    last = answer.status === 204 ? null : await answer.json();
    if (!answer.ok) {
      unanswered.delete(what);
      throw last;
    }
  }
  unanswered.delete(what);
  return last;
}

async function act(source) {
  const { calls: written, confirm: question, then, show } = source.dataset;
  if (source.ariaBusy || (question && !confirm(question))) return;
  const calls = JSON.parse(written);
  if (source.matches("form")) fill(calls[0][2], source);
  source.ariaBusy = "true";
  try {
    const answer = await call(calls);
    if (then !== undefined) return then ? location.assign(then) : location.reload();
    if (show) {
      const headers = { "Content-Type": "application/json" };
      await openDialog(show, { method: "POST", headers, body: JSON.stringify(answer) });
    } else dialog.close();
  } catch (problem) {
    complain(problem.detail ?? noAnswer);
    // The next tap is then against what is so now.
    const form = source.closest("form[data-preview]");
    if (form && problem.detail) preview(form);
    else if (problem.code === "stale" && dialog.open) await reopen();
  } finally {
    source.ariaBusy = null;
  }
  refresh();
}

document.addEventListener("click", ({ target }) => {
  const tapped = target.closest("button");
  const data = tapped?.dataset ?? {};
  if (target === dialog || "close" in data) dialog.close();
  else if (data.calls) act(tapped);
  else if (data.dialog) openDialog(data.dialog).catch((e) => complain(e.detail ?? noAnswer));
  else if ("print" in data) print();
  else if ("back" in data) history.back();
  else if (data.language) {
    document.cookie = `jantaku_lang=${data.language}; path=/; max-age=${YEAR_S}; samesite=lax`;
    location.reload();
  }
});

// The tile keyboard writes into the form's `taps`. A tile of the hand takes its own tap back.
document.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-tile], [data-untap]");
  if (!key || (key.dataset.untap && key.form.querySelector("output").inert)) return;
  const { taps, place } = key.form.elements;
  const list = taps.value.split(" ").filter(Boolean);
  if (key.dataset.tile) list.push(`${place.value}:${key.dataset.tile}`);
  else list.splice(Number(key.dataset.untap), 1);
  [taps.value, place.value] = [list.join(" "), "hand"];
  preview(key.form);
});

document.addEventListener("submit", (event) => {
  const { calls, preview } = event.target.dataset;
  if (calls || preview) event.preventDefault();
  if (calls) act(event.target);
});

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-preview]");
  if (form) preview(form);
});

document.querySelector("#menu [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
