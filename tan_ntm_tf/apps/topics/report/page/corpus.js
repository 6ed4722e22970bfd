// The documents that the page holds, the best fit first. They are parsed when first needed.
import { byId } from "./dom.js";
import { fold, matches } from "./search.js";

let fields, foldedTexts;

export const corpus = () => fields ??= JSON.parse(byId("corpus").textContent);
export const folded = () => foldedTexts ??= corpus().text.map(fold);

// A text may mention several topics, and one that mentions none answers to -1.
const listOf = (value) => !Array.isArray(value) ? [value] : value.length ? value : [-1];

// The places of those that pass every filter. A filter may list several values, as `topic=1,4`.
export function select(filters, terms) {
  let chosen = [...corpus().row.keys()];
  for (const [name, listed] of Object.entries(filters)) {
    const wanted = new Set(listed.split(",").map(Number)), values = corpus()[name];
    if (listed && values.length) chosen = chosen.filter((place) => listOf(values[place]).some((value) => wanted.has(value)));
  }
  const texts = terms.length ? folded() : null;
  return texts ? chosen.filter((place) => matches(terms, texts[place])) : chosen;
}
