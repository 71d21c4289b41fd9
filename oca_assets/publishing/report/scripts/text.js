// Elements, phrases and numbers. Values from the data are only ever added as text nodes.

const t = site.words;
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

const link = (path, title, choices) => (
  element("a", { href: `${path}.html${choices ? `#${new URLSearchParams(choices)}` : ""}` }, title));

const say = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const joined = (...parts) => parts.filter(Boolean).join(" · ");

// An element with nothing to say takes no room.
const tell = (id, text) => Object.assign(byId(id), { hidden: !text, textContent: text || "" });

// From [term, meaning] pairs.
const glossary = (terms) => terms.map(([term, meaning]) => (
  element("div", {}, element("dt", {}, term), " ", element("dd", {}, meaning), " ")));

const formats = [0, 1, 2, 3, 4].map((digits) => new Intl.NumberFormat(
  site.language, { minimumFractionDigits: digits, maximumFractionDigits: digits }));
const format = (value, digits = 0) => (value == null ? "–" : formats[digits].format(value));
const collator = new Intl.Collator(site.language, { numeric: true });

// For comparing: without accents, case or punctuation.
const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();

const yearsFrom = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);

// Sorted years as "2018–2020, 2022".
function yearRanges(years) {
  const firsts = years.filter((year) => !years.includes(year - 1));
  const lasts = years.filter((year) => !years.includes(year + 1));
  return firsts.map((first, n) => (first === lasts[n] ? first : `${first}–${lasts[n]}`)).join(", ");
}
