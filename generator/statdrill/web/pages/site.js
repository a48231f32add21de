// Pages work without this. It adds the live reading, saving as one types, and the clock.
const PATIENCE = 8000; // Milliseconds after which a request has failed.
const RETRY = 3000;
const form = document.querySelector("form[data-read]");
const autosave = document.getElementById("autosave");
const statusLine = document.getElementById("status");

const pauses = new Map();
function afterPause(name, milliseconds, action) {
  clearTimeout(pauses.get(name));
  pauses.set(name, setTimeout(action, milliseconds));
}

// A post gives up after a while, and replaces any earlier one of the same name.
const requests = new Map();
function post(name, url, fields) {
  requests.get(name)?.abort();
  const request = new AbortController();
  requests.set(name, request);
  setTimeout(() => request.abort(), PATIENCE);
  const body = new URLSearchParams(fields);
  return fetch(url, { method: "POST", body, signal: request.signal, keepalive: name === "send" });
}

// ---- The server's clock. This computer's may be wrong, so it only measures time passing.

let known = { server: Number(autosave?.dataset.now), wall: Date.now(), steady: performance.now() };
known.server += known.steady - (performance.getEntriesByType("navigation")[0]?.responseStart || known.steady);

function serverTime() {
  // The steady clock stops while a computer sleeps, and the wall clock can be set back.
  return known.server + Math.max(Date.now() - known.wall, performance.now() - known.steady);
}

function correctClock(said, roundTrip) {
  const server = Math.min(Math.max(serverTime(), said), said + roundTrip);
  known = { server, wall: Date.now(), steady: performance.now() };
}

// ---- The boxes.

const inputs = [...(form?.querySelectorAll(".part input:enabled:not([readonly])") ?? [])];
const labels = new Set(inputs.map((input) => input.name));

function outdateNotices() {
  for (const notice of document.querySelectorAll("[data-until-edit]")) notice.remove();
}

async function showReading(box, line) {
  const typed = box.value;
  const reading = await post(`read ${box.name}`, form.dataset.read, { ...line.dataset, typed })
    .then((reply) => reply.json())
    .catch(() => ({ text: "", status: "" }));
  if (box.value !== typed) return;
  line.textContent = reading.text;
  line.className = `reading ${reading.status}`;
}

function changed(box) {
  const line = document.getElementById(`reading-${box.name}`);
  if (line) afterPause(`read ${box.name}`, 200, () => showReading(box, line));
  document.getElementById(`verdict-${box.name}`)?.classList.add("old");
  outdateNotices();
}

function show(label, text) {
  for (const box of inputs.filter((input) => input.name === label)) {
    if (box.type === "radio") {
      if (box.checked === (box.value === text)) continue;
      box.checked = !box.checked;
    } else {
      // The server trims spaces, and one that was just typed has to stay.
      if (box.value.trim() === oneLine(text).trim()) continue;
      box.value = text;
    }
    changed(box);
  }
}

function oneLine(text) {
  return text.replace(/[\r\n]/g, "");
}

// ---- Edits that the server has not acknowledged. Local storage keeps them if the tab closes.

const unsent = new Map();
const prefix = `statdrill ${autosave?.dataset.page} `;
let storageWorks = true;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    storageWorks = false;
  }
}

let latestEdit = 0;
function remember(box) {
  latestEdit = Math.max(Math.ceil(serverTime()), latestEdit + 1);
  const edit = { text: box.value, at: latestEdit };
  unsent.set(box.name, edit);
  withStorage((storage) => storage.setItem(prefix + box.name, JSON.stringify(edit)));
}

// Take up what an earlier visit, or another tab, left unsent.
function recall() {
  withStorage((storage) => {
    for (const key of Object.keys(storage).filter((each) => each.startsWith(prefix))) {
      const label = key.slice(prefix.length);
      const edit = JSON.parse(storage.getItem(key));
      if (unsent.get(label)?.at >= edit.at) continue;
      unsent.set(label, edit);
      latestEdit = Math.max(latestEdit, edit.at);
      show(label, edit.text);
    }
  });
}

function forget(sent) {
  for (const [label, { at }] of sent) {
    if (unsent.get(label)?.at === at) unsent.delete(label);
    withStorage((storage) => {
      if (JSON.parse(storage.getItem(prefix + label))?.at <= at) storage.removeItem(prefix + label);
    });
  }
}

// ---- Saving, and pressing the form's buttons.

const firstStatus = statusLine?.textContent.trim();
let failing = false; // The latest request got no good answer.
let pressed = null; // The button whose request is on its way.
let unanswered = null; // The button whose request failed.
let turn = 0; // Counts requests, so that only the latest one's answer is used.

function say(text, trouble = false) {
  if (!statusLine) return;
  if (statusLine.textContent !== text) statusLine.textContent = text;
  statusLine.classList.toggle("bad", trouble);
}

// `saved` is what the server said, if it has every edit.
function report(saved) {
  const kept = storageWorks ? "Your answers are kept in this browser." : "Keep this page open.";
  if (pressed) say("Sending…");
  else if (unanswered) {
    const name = unanswered.textContent.trim() || "Enter";
    const answers = unsent.size ? `Not saved yet. ${kept}` : (saved ?? "");
    say(`The server did not answer. Press ${name} again. ${answers}`, true);
  } else if (unsent.size && failing) say(`Not saved yet: the server is not answering. ${kept}`, true);
  else if (unsent.size) say("Saving…");
  else if (saved !== undefined) say(saved);
}

async function send(name, value) {
  recall();
  const sent = [...unsent];
  const fields = sent.flatMap(([label, { text, at }]) => [[label, text], [`at.${label}`, at]]);
  const reply = await post("send", form.getAttribute("action"), [...fields, [name, value]]);
  // 409 is a page that says why the work, though kept, does not count.
  if (!reply.ok && reply.status !== 409) throw new Error(reply.statusText);
  return { reply, sent };
}

// Send what is unsent, if anything, and show what has been typed elsewhere.
async function save() {
  if (pressed) return;
  clearTimeout(pauses.get("save"));
  const [own, began] = [++turn, performance.now()];
  try {
    const { reply, sent } = await send("action", "autosave");
    const { text, boxes, now } = await reply.json();
    if (own !== turn) return;
    failing = false;
    forget(sent);
    correctClock(now, performance.now() - began);
    // An edit to a box that has since closed: the server's page says what became of it.
    if (sent.some(([label]) => !labels.has(label))) return location.reload();
    for (const label of labels) if (!unsent.has(label)) show(label, boxes[label] ?? "");
    if (firstStatus && text !== firstStatus) outdateNotices();
    report(text);
  } catch {
    if (own === turn) failed();
  }
}

function failed() {
  failing = true;
  report();
  if (unsent.size || unanswered) afterPause("save", RETRY, save);
}

// The script posts the form itself, since a browser's error page would replace the answers.
async function press(button) {
  if (pressed) return;
  [pressed, unanswered] = [button, null];
  turn++;
  report();
  try {
    const { reply, sent } = await send(button.name, button.value);
    // Some other page, such as a proxy's login, does not mean that the edits arrived.
    if ((await reply.text()).includes(autosave.dataset.page)) forget(sent);
    failing = false;
    say("Loading the page…");
    afterPause("press", PATIENCE, resume);
    location.replace(reply.headers.get("Content-Location") ?? reply.url);
  } catch {
    [pressed, unanswered] = [null, button];
    failed();
  }
}

// The page is still here, or is back, after a press.
function resume() {
  pressed = null;
  save();
}

function edited(box) {
  changed(box);
  if (!autosave) return;
  remember(box);
  report();
  afterPause("save", 700, save);
}

form?.addEventListener("input", (event) => edited(event.target));

if (autosave) {
  // On a slow network, typing can begin before this script arrives.
  for (const box of inputs) if (box.type === "text" && box.value !== oneLine(box.defaultValue)) edited(box);
  recall();
  if (unsent.size) {
    report();
    save();
  }
  addEventListener("focus", save);
  addEventListener("online", save);
  addEventListener("pageshow", (event) => event.persisted && resume());
  addEventListener("pagehide", () => unsent.size && save());
  document.addEventListener("visibilitychange", () => (unsent.size || !document.hidden) && save());
  addEventListener("beforeunload", (event) => {
    if (unsent.size && (failing || !storageWorks)) event.preventDefault();
  });
  // Where Enter would only save, it moves on to the next box and keeps one's place.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    if (form.querySelector("button")?.value !== "save") return;
    event.preventDefault();
    save();
    const next = event.target.closest(".part").nextElementSibling;
    (next?.querySelector("input:checked") ?? next?.querySelector("input"))?.focus();
  });
}

// ---- Every form: ask before what cannot be undone, and do nothing twice.

// The second click of a double click may land on the next page.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());

let justPosted = null;
addEventListener("pageshow", () => (justPosted = null));
addEventListener("submit", (event) => {
  const button = event.submitter ?? event.target.querySelector("button");
  const question = button?.dataset.confirm;
  if (button === justPosted || button === pressed || (question && !confirm(question))) {
    event.preventDefault();
  } else if (autosave && event.target === form) {
    event.preventDefault();
    press(button);
  } else {
    justPosted = button;
    afterPause("posted", RETRY, () => (justPosted = null));
  }
});

// ---- A mock exam's clock. When it runs out, the exam is handed in with no question asked.

const clock = document.querySelector(".clock");
function tick() {
  const left = Math.max(0, Math.ceil((clock.dataset.ends - serverTime()) / 1000));
  clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.classList.toggle("bad", left <= 60);
  if (!left) press(document.getElementById("finish"));
  setTimeout(tick, left ? 250 : RETRY);
}
if (clock) tick();
