// The view that lists documents, by mention, topic, group, period and search together.
import { documentsAt } from "./address.js";
import { corpus, select } from "./corpus.js";
import { saveCsv } from "./csv.js";
import { all, byId, element, number } from "./dom.js";
import { parse, places } from "./search.js";

const PAGE = 25, SHOWN = 700, LEAD = 120;
let chosen = [], terms = [];

const filter = (name) => byId("filters").elements[name];
const option = (name, value) => [...filter(name).options].find((each) => each.value === String(value));
const topicName = (topic) => option("topic", topic).dataset.name;
const facets = () => ["group", "period"].filter(filter);
const facetOf = (name, place) => option(name, corpus()[name][place])?.text ?? "";

// `listed` is how many were in the list when the reader left this address.
export function showDocuments(options, listed = PAGE) {
  const { q = "", topic = "", mention = "", group = "", period = "", row = "" } = options;
  all("option.several").forEach((each) => each.remove());
  if (topic && !option("topic", topic)) {
    filter("topic").append(element("option", { value: topic, className: "several" }, `Topics ${topic}`));
  }
  for (const name of ["topic", "mention", ...facets()].filter(filter)) filter(name).value = options[name] ?? "";
  terms = parse(q);
  chosen = select({ topic, mention, group, period, row }, terms);

  const { unit, sample } = byId("filters").dataset, total = corpus().row.length;
  const whole = `${number(total)} ${unit}${total === 1 ? "" : "s"}${sample ? " in the sample" : ""}`;
  const verb = chosen.length === 1 ? "matches" : "match";
  const count = q.trim() || topic || mention || group || period || row ? `${number(chosen.length)} of ${whole} ${verb}` : `All ${whole}`;
  byId("found").textContent = count + (chosen.length > 1 ? ", the best fit first." : ".");
  showCounts(options, sample ? " in the sample" : "");
  byId("hits").replaceChildren();
  byId("save").disabled = !chosen.length;
  list(listed);
}

function showCounts(options, scope) {
  const counts = new Map(), topics = corpus().topic;
  for (const place of chosen) counts.set(topics[place], 1 + (counts.get(topics[place]) ?? 0));
  const links = [...counts].sort((a, b) => b[1] - a[1]).map(([topic, count]) => {
    const href = documentsAt({ ...options, topic });
    const name = element("bdi", {}, topicName(topic));
    return element("li", {}, element("a", { href }, name, " ", element("b", {}, number(count) + scope)));
  });
  const isNarrowed = terms.length || (counts.size > 1 && chosen.length < topics.length);
  byId("by-topic").replaceChildren(...isNarrowed ? links : []);
}

function list(count) {
  const hits = byId("hits");
  hits.append(...chosen.slice(hits.children.length, count).map(item));
  byId("more").hidden = hits.children.length === chosen.length;
}

export function showMore() {
  const hits = byId("hits").children, first = hits.length;
  list(first + PAGE);
  hits[first].focus();
}

function item(place) {
  const { id, text, topic, mention, coded, percent, value, marks } = corpus(), own = text[place];
  const attended = [];
  for (let n = 0; n < marks[place].length; n += 3) {
    attended.push([marks[place][n], marks[place][n + 1], `level-${marks[place][n + 2]}`]);
  }
  const hits = places(terms, own).map((span) => [...span, "hit"]).sort((a, b) => a[0] - b[0]);
  const isFree = ([start, end]) => hits.every((hit) => hit[1] <= start || end <= hit[0]);
  const spans = [...hits, ...attended.filter(isFree)].sort((a, b) => a[0] - b[0]);

  const anchor = (hits[0] ?? attended[0] ?? [0])[0];
  const start = own.length > SHOWN && anchor > 3 * LEAD ? wordStart(own, anchor - LEAD) : 0;
  const end = own.length > start + SHOWN ? wordStart(own, start + SHOWN) : own.length;
  const paragraph = element("p", { dir: "auto" }, ...marked(own, spans, start, end));
  const details = [element("bdi", {}, id[place]), ...facets().map((name) => facetOf(name, place))];
  if ((value[place] ?? null) !== null) details.push(`${byId("filters").dataset.value} ${value[place]}`);
  const name = element("bdi", {}, topicName(topic[place]));
  details.push(topic[place] < 0 ? name : element("a", { href: `#topic-${topic[place]}` }, name, coded[place] ? "" : ` ${percent[place]}%`));
  const others = (mention[place] ?? []).filter((each) => each !== topic[place]);
  if (others.length) details.push(element("bdi", {}, `mentions ${others.map(topicName).join("; ")}`));
  if (coded[place]) details.push(element("b", {}, "coded"));
  const footer = element("small", {}, ...details.flatMap((each) => [" · ", each]).slice(1));
  const made = element("li", { tabIndex: -1 }, paragraph, footer);
  if (end - start < own.length) {
    const onclick = ({ target }) => {
      paragraph.replaceChildren(...marked(own, spans, 0, own.length));
      target.remove();
      made.focus();
    };
    footer.append(element("button", { type: "button", onclick }, "Read all"));
  }
  return made;
}

function wordStart(text, at) {
  const space = text.slice(at, at + 30).search(/\s/);
  return space >= 0 ? at + space : at + /[\udc00-\udfff]/.test(text[at]);
}

function marked(text, spans, start, end) {
  const nodes = start ? ["…"] : [];
  for (const [from, to, className] of spans) {
    if (from < start || to > end) continue;
    nodes.push(text.slice(start, from), element("mark", { className }, text.slice(from, to)));
    start = to;
  }
  return [...nodes, text.slice(start, end), end < text.length ? " …" : ""];
}

export function saveDocuments() {
  const { text, topic, mention, coded, period, value, saved } = corpus();
  const columns = Object.entries(saved.first).map(([name, cells]) => [name, (place) => cells[place]]);
  columns.push(
    ["text", (place) => saved.text[place] ?? text[place]],
    ["top_topic", (place) => topic[place] < 0 ? "" : topic[place]],
    ["top_topic_name", (place) => saved.names[topic[place]]],
  );
  if (saved.group) columns.push(["group", (place) => saved.group[place]]);
  if (period.length) columns.push(["period", (place) => period[place] < 0 ? "" : facetOf("period", place)]);
  if (saved.valueTitle) columns.push([saved.valueTitle, (place) => value[place]]);
  if (mention.length) columns.push(["mentions", (place) => saved.mentions[mention[place].join(",")]]);
  if (coded.length) columns.push(["coded", (place) => coded[place] ? "yes" : ""]);
  const header = columns.map(([name]) => name);
  const rows = chosen.map((place) => columns.map(([, cellOf]) => cellOf(place)));
  saveCsv([header, ...rows], byId("filters").dataset.sample ? "selection-of-the-sample.csv" : "selection.csv");
}
