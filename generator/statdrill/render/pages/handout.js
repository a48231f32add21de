const form = document.getElementById("answers");
const status = document.getElementById("status");
const { assignment, student, name, stem } = form.dataset;
const boxes = [...form.querySelectorAll("input")];
const labels = [...new Set(boxes.map((box) => box.name))];
const fileName = `${stem}.answers.json`;

// What the browser stores: the text of each box, the last file saved, and the latest time on any file.
const DRAFT = `statdrill/${assignment}/${student}`;
const FILE = `statdrill-file/${assignment}/${student}`;
const CLOCK = `statdrill-clock/${assignment}`;
// What this page has changed in each of those, and the browser has not taken.
const unkept = new Map();
let ready = false;

function read(key) {
  try {
    return { ...(ready && JSON.parse(localStorage.getItem(key))), ...unkept.get(key) };
  } catch {
    return { ...unkept.get(key) };
  }
}

// Only what changed is written, so an older tab never puts its other answers over a newer one's.
function write(key, change) {
  unkept.set(key, { ...unkept.get(key), ...change });
  if (!ready) return;
  try {
    localStorage.setItem(key, JSON.stringify(read(key)));
    unkept.delete(key);
  } catch {
    // show() tells the student.
  }
}

function answers() {
  const draft = read(DRAFT);
  return Object.fromEntries(labels.filter((label) => draft[label]?.trim()).map((label) => [label, draft[label]]));
}

const isSaved = () => read(FILE).answers === JSON.stringify(answers());

// 3-4 may be a range, or odds, and then it waits for the instructor.
function warnOfDash(box) {
  let note = box.parentElement.querySelector(".warning");
  if (!/^\s*[\d.,]+\s*%?\s*[-−–]\s*[\d.,]+\s*%?\s*$/.test(box.value)) return note?.remove();
  if (note) return;
  note = Object.assign(document.createElement("small"), { className: "warning", role: "alert" });
  note.textContent = "This may be taken for a range. Type the result of the subtraction.";
  box.parentElement.append(note);
}

// The boxes always show the draft, and are never the source of it.
function show(remark = "") {
  const draft = read(DRAFT);
  for (const box of boxes) {
    const text = draft[box.name] ?? "";
    if (box.type === "radio") box.checked = box.value === text;
    else {
      if (box.value !== text) box.value = text;
      warnOfDash(box);
    }
  }
  const count = Object.keys(answers()).length;
  const { at } = read(FILE);
  const when = at && new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const stale = Boolean(at) && !isSaved();
  const lost = ready && unkept.has(DRAFT);
  const sentences = [`${count} of ${labels.length} answered.`, remark];
  if (lost) sentences.push("This browser keeps no draft: save before you close the page.");
  else if (count && ready && !isSaved()) sentences.push("A draft is kept in this browser.");
  if (stale) sentences.push(`Your file of ${when} is out of date: save again.`);
  // A page cannot tell whether a download was finished or cancelled.
  else if (at) sentences.push(`Look in your downloads for ${fileName} of ${when}, and hand it in.`);
  const said = sentences.filter(Boolean).join(" ");
  if (status.textContent !== said) status.textContent = said;
  status.classList.toggle("warning", stale || lost);
}

// A browser that refills a form after Back also fires `input`, so that alone is not an edit.
for (const type of ["click", "input"]) {
  form.addEventListener(type, (event) => {
    const box = event.target;
    if (!boxes.includes(box)) return;
    const chosen = box.type === "radio" && type === "click";
    const typed = box.type === "text" && type === "input" && (event.inputType || box === document.activeElement);
    if (chosen || typed) write(DRAFT, { [box.name]: box.value });
    show();
  });
}
form.addEventListener("submit", (event) => event.preventDefault());

// Chromium now and then gives a local file an empty store that keeps nothing, if the file reads it
// or listens to it while loading. So wait for the browser to answer some other question first.
Promise.allSettled([navigator.storage?.persisted()]).then(() => {
  ready = true;
  for (const key of [...unkept.keys()]) write(key, {});
  show();
  // Browsers refill a form as late as just after `pageshow`.
  addEventListener("pageshow", () => setTimeout(show));
  for (const type of ["storage", "focus"]) addEventListener(type, () => show());
});

addEventListener("beforeunload", (event) => {
  if (unkept.has(DRAFT) && Object.keys(answers()).length && !isSaved()) event.preventDefault();
});

document.getElementById("save").addEventListener("click", () => {
  const given = answers();
  if (!Object.keys(given).length) return show("There is nothing to save yet.");
  // The latest file counts, so its time must be the latest even if the clock has been put back.
  const at = Math.max(Date.now(), (read(CLOCK).at ?? 0) + 1);
  const file = { statdrill: 1, assignment, student, name, saved: new Date(at).toISOString(), answers: given };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.download = fileName;
  link.click();
  write(CLOCK, { at });
  write(FILE, { at: Date.now(), answers: JSON.stringify(given) });
  show();
});

document.getElementById("clear").addEventListener("click", () => {
  const unsaved = Object.keys(answers()).length && !isSaved();
  const warning = unsaved ? "These answers are not all in a saved file. " : "";
  if (!confirm(`${warning}Clear your answers from this browser? This cannot be undone.`)) return;
  for (const key of [DRAFT, FILE]) {
    unkept.delete(key);
    try {
      localStorage.removeItem(key);
    } catch {
      // A browser with no storage has nothing to clear.
    }
  }
  show("The draft is cleared. Any file you saved is still in the downloads folder.");
});
