// From a query to the places in a text that it matches. Case and accents do not count.
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const UNSPACED = "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Mymr}]";
const isSpaced = new RegExp(`(?!${UNSPACED})${LETTER}`, "u");
const ALIKE = {
  "’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "ß": "ss", "ς": "σ", "ı": "i",
  // Unicode does not take a stroke or a ligature apart.
  "ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "þ": "th", "æ": "ae", "œ": "oe",
};
const hasLike = new RegExp(`[${Object.keys(ALIKE).join("")}]`, "g");

// An emoji's selector would count as part of a word, and ™ would become two letters of one.
const withSignsApart = (text) =>
  text.replace(/\ufe0e|\ufe0f|\u20e3/g, "")
    .replace(/[\p{So}ℹ]/gu, (sign) => sign.normalize("NFKD") === sign ? sign : ` ${sign} `);

export const fold = (text) =>
  withSignsApart(text).toLowerCase().replace(hasLike, (character) => ALIKE[character])
    .normalize("NFKD").replace(/[\u0300-\u036f\u00ad]/g, "").toLowerCase();

// Each has a `pattern`, and a `stem` that any text which matches must contain.
export function parse(query) {
  const parts = fold(query).replace(/[“”„«»]/g, '"').match(/"[^"]*"?|[^\s"]+/g) ?? [];
  return parts.map((part) => part.replace(/^["',;:!?(]+|["',;:!?.)]+$/g, "").trim() || part)
    .filter((part) => /[^"\s]/.test(part)).map(term);
}

function term(part) {
  const isOpen = /.\*$/u.test(part);
  const words = (isOpen ? part.slice(0, -1) : part).trim().split(/\s+/);
  const [first, last] = [[...words[0]][0], [...words.at(-1)].at(-1)];
  const stems = words.map((word) => word.replace(/(?<=.)\*$/u, ""));
  const escaped = stems.map((stem, n) => stem.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") + (stem === words[n] ? "" : `${LETTER}*`));
  const body = escaped.join("(?:<br ?/?>|[^\\p{L}\\p{M}\\p{N}])+");
  const before = isSpaced.test(first) ? `(?<!(?!${UNSPACED})${LETTER})` : "";
  // Korean joins particles to a word. "don" is not in "don't", but "hotel" is in "hotel's".
  const hasEnd = isSpaced.test(last) && !/\p{sc=Hangul}/u.test(last);
  const after = isOpen ? `${LETTER}*` : hasEnd ? `(?!(?!${UNSPACED})${LETTER}|'t\\b)` : "";
  return { stem: stems[0], pattern: new RegExp(before + body + after, "gu") };
}

export const matches = (terms, folded) =>
  terms.every(({ stem, pattern }) => folded.includes(stem) && folded.search(pattern) >= 0);

// The starts and ends in the text itself, which folding may have made longer or shorter.
export function places(terms, text) {
  if (!terms.length) return [];
  const origins = [];
  let folded = "", at = 0;
  for (const character of text) {
    const own = character < "\x80" && character !== "`" ? character.toLowerCase() : fold(character);
    for (let n = 0; n < own.length; n++) origins.push(at);
    folded += own;
    at += character.length;
  }
  origins.push(at);
  const found = terms.flatMap(({ pattern }) => [...folded.matchAll(pattern)]);
  return found.map((match) => [origins[match.index], origins[match.index + match[0].length]]);
}
