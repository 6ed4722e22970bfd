// Renaming and merging on the page, as the command that makes it so.
import { all, byId, element, getSelection } from "./dom.js";

const cards = all(".topic").map((card) => ({
  topic: Number(card.dataset.topic),
  name: card.querySelector(".name").textContent,
  newName: card.querySelector(".new-name"),
  partner: card.querySelector(".partner"),
}));

const SMALL = "(max-width: 820px), (max-height: 500px)"; // as in report.css
export const shellWord = (word) => /^[\w./=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function showCommand() {
  const groups = new Map(cards.map(({ topic }) => [topic, [topic]]));
  for (const { topic, partner } of cards.filter(({ partner }) => partner.value)) {
    const joined = [...new Set([...groups.get(topic), ...groups.get(Number(partner.value))])];
    joined.sort((a, b) => a - b).forEach((each) => groups.set(each, joined));
  }
  const merges = [...new Set(groups.values())].filter((group) => group.length > 1);
  // A merged topic has the lowest of its numbers.
  const named = cards.filter(({ newName }) => newName.value.trim());
  const names = new Map(named.map(({ topic, newName }) => [groups.get(topic)[0], newName.value.trim()]));
  const flags = [
    ...merges.flatMap((group) => ["--merge", group.join(",")]),
    ...[...names].flatMap(([topic, name]) => ["--rename", `${topic}=${name}`]),
  ];
  const folder = byId("edits").dataset.folder.replace(/^-/, "./-");
  byId("edits").hidden = !flags.length;
  byId("command").textContent = ["tan-ntm", "topics", folder, ...flags].map(shellWord).join(" ");
  byId("copy").textContent = "Copy";
}

export function offerEdits() {
  for (const { topic, newName, partner } of cards) {
    const others = cards.filter((card) => card.topic !== topic);
    partner.append(...others.map((card) => element("option", { value: card.topic }, `${card.topic}: ${card.name}`)));
    newName.oninput = partner.onchange = ({ target }) => {
      // On a small screen the command follows the card, where it cannot cover the field.
      if (globalThis.matchMedia(SMALL).matches) target.closest(".topic").after(byId("edits"));
      else byId("topics").append(byId("edits"));
      showCommand();
      target.scrollIntoView({ block: "nearest" });
    };
  }
  byId("copy").onclick = async () => {
    getSelection().selectAllChildren(byId("command"));
    const copying = navigator.clipboard?.writeText(byId("command").textContent) ?? Promise.reject();
    byId("copy").textContent = await copying.then(() => "Copied", () => "Selected");
  };
  byId("forget").onclick = () => {
    for (const { newName, partner } of cards) newName.value = partner.value = "";
    showCommand();
    byId("topics").querySelector("h2").focus({ preventScroll: true });
  };
}
