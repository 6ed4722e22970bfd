// Coding a random sample, one text at a time. It ends in the file that `review --read` takes.
import { current } from "./address.js";
import { saveCsv } from "./csv.js";
import { byId, element } from "./dom.js";
import { shellWord } from "./edits.js";
import { fold } from "./search.js";

let sheet, work, ticked, listed, marker;

// By each row's number and the model's mark, so that a later report finds the same answers.
const storeName = () => `tan-ntm-review-${sheet.rows[0][4].split("-")[1]}`;
const answerTo = (place) => work.answers[sheet.rows[place]?.[0]];

function keep() {
  work.row = sheet.rows[work.place]?.[0];
  try {
    globalThis.localStorage.setItem(storeName(), JSON.stringify(work));
  } catch {
    byId("progress").append(" This browser cannot keep your place, so save before you leave.");
  }
}

function recall() {
  try {
    work = JSON.parse(globalThis.localStorage.getItem(storeName()));
  } catch {
    work = null;
  }
  work ??= { answers: {} };
  const left = sheet.rows.findIndex(([row]) => row === work.row);
  const open = sheet.rows.findIndex((_, place) => !answerTo(place));
  return left >= 0 ? left : open >= 0 ? open : sheet.rows.length;
}

function goTo(place) {
  const count = sheet.rows.length, isEnd = place >= count;
  work.place = Math.max(0, Math.min(place, count));
  ticked = new Set(answerTo(work.place) ?? sheet.suggested[work.place]);
  const done = sheet.rows.filter((_, each) => answerTo(each)).length;
  const where = isEnd ? "That was the last text." : `Text ${work.place + 1} of ${count} (row ${sheet.rows[work.place][0]}).`;
  byId("progress").textContent = `${where} You have coded ${done}.`;
  byId("to-code").textContent = isEnd ? "Press Enter to save the file." : sheet.texts[work.place];
  byId("to-code").scrollTop = 0;
  byId("save-codes").disabled = !done;
  for (const id of ["confirm", "untick", "skip"]) byId(id).disabled = isEnd;
  keep();
  listChoices("");
}

// With nothing typed the ticked ones come first. Otherwise the best match does, and a new name last.
function listChoices(typed, at = 0) {
  byId("code").value = typed;
  const wanted = fold(typed.trim()), known = sheet.topics.map(([, name]) => name);
  const added = new Set([...Object.values(work.answers).flat(), ...ticked].filter((name) => !known.includes(name)));
  const rank = ([number, name]) => !wanted ? -ticked.has(name)
    : [String(number), fold(name)].includes(wanted) ? -3 : fold(name).startsWith(wanted) ? -2 : -fold(name).includes(wanted);
  listed = [...sheet.topics, ...[...added].map((name) => ["new", name, ""])]
    .filter((each) => !wanted || rank(each)).sort((a, b) => rank(a) - rank(b));
  const name = typed.replace(/^[\s=+@-]+/, "").replaceAll(";", ",").trim(); // which no spreadsheet runs
  if (/\p{L}/u.test(name) && wanted !== "none" && !listed.some((each) => rank(each) === -3)) listed.push(["new", name, "a new topic"]);
  if (work.place >= sheet.rows.length) listed = [];
  marker = Math.max(0, Math.min(at, listed.length - 1));
  byId("choices").replaceChildren(...listed.map(([number, name, words], place) => {
    const box = element("input", { type: "checkbox", checked: ticked.has(name), tabIndex: -1, onchange: () => toggle(name) });
    const parts = [element("span", { className: "number" }, String(number)), element("bdi", {}, name), element("small", {}, words)];
    return element("li", { className: wanted && place === marker ? "marked" : "" }, element("label", {}, box, ...parts));
  }));
  byId("choices").scrollTop = 0;
  byId("choices").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
}

function toggle(name) {
  if (!ticked.delete(name)) ticked.add(name);
  listChoices("");
}

function untick() {
  ticked.clear();
  listChoices("");
}

function confirmText() {
  if (work.place >= sheet.rows.length) return saveCodes();
  work.answers[sheet.rows[work.place][0]] = [...ticked];
  goTo(work.place + 1);
}

function saveCodes() {
  // A topic's name may start as a formula does, and its number cannot.
  const safe = (name) => /^[\p{L}\p{N}]/u.test(name) ? name : sheet.topics.find((each) => each[1] === name)?.[0] ?? name;
  const codes = (answer) => answer ? answer.map(safe).join("; ") || "none" : "";
  const rows = sheet.rows.map((row, place) => row.with(sheet.columns.indexOf("codes"), codes(answerTo(place))));
  saveCsv([sheet.columns, ...rows], "review.csv");
}

// The keys work wherever the focus is, unless another control needs them.
function onKey(event) {
  const isOurs = event.target === byId("code") || !event.target.matches("a, button, input, select, .scroll, #to-code");
  if (!isOurs || current().target !== "review" || event.altKey || event.metaKey || event.ctrlKey) return;
  if (event.key.length === 1) byId("code").focus({ preventScroll: true });
  const typed = byId("code").value;
  const enter = () => fold(typed.trim()) === "none" && !listed.length ? untick() : listed.length && toggle(listed[marker][1]);
  const actions = typed.trim()
    ? { Enter: enter, ArrowDown: () => listChoices(typed, marker + 1), ArrowUp: () => listChoices(typed, marker - 1), Escape: () => listChoices("") }
    : { Enter: confirmText, Delete: untick, "-": untick, ArrowLeft: () => goTo(work.place - 1), ArrowRight: () => goTo(work.place + 1) };
  if (!actions[event.key] || event.isComposing) return;
  event.preventDefault();
  if (!event.repeat || event.key !== "Enter") actions[event.key](); // a held key must not agree to all
}

export function showReview(takesFocus) {
  if (!byId("sheet")) return;
  if (!sheet) {
    sheet = JSON.parse(byId("sheet").textContent);
    const folder = byId("read-command").dataset.folder.replace(/^-/, "./-");
    byId("read-command").textContent = `tan-ntm review ${shellWord(folder)} --read review.csv`;
    addEventListener("keydown", onKey);
    byId("code").oninput = ({ target }) => listChoices(target.value);
    const buttons = { confirm: confirmText, untick, back: () => goTo(work.place - 1), skip: () => goTo(work.place + 1), "save-codes": saveCodes };
    for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
    // A phone would raise its keyboard at every tap.
    if (globalThis.matchMedia("(pointer: fine)").matches) {
      byId("coding").onclick = ({ target }) => target.matches("button, [type=checkbox]") && byId("code").focus({ preventScroll: true });
    }
    goTo(recall());
  }
  if (takesFocus) byId("code").focus({ preventScroll: true });
}
