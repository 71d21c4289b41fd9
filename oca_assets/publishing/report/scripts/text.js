// Elements, phrases and numbers. Values from the data are only ever added as text nodes.
import site from "site";

export const t = site.words;
export const byId = (id) => document.getElementById(id);

export function element(tag, { dataset, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.dataset, dataset);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const say = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const named = (keys, values) => Object.fromEntries(keys.map((key, n) => [key, values[n]]));
// An element with nothing to say takes no room.
export const tell = (id, text) => Object.assign(byId(id), { hidden: !text, textContent: text || "" });
export const notice = (text, id = "") => (text ? element("p", { className: "notice", id }, text) : null);

// From [term, meaning] pairs.
export const glossary = (terms, id = "") => element("dl", { className: "terms", id }, terms.map(([term, meaning]) => (
  element("div", {}, element("dt", {}, term), " ", element("dd", {}, meaning), " "))));

const MOST_DIGITS = 6;
const formats = Array.from({ length: MOST_DIGITS + 1 }, (_, digits) => new Intl.NumberFormat(
  site.language, { minimumFractionDigits: digits, maximumFractionDigits: digits }));

// A figure gets more decimals where rounding would put it on one of the `landmarks`, such as the
// reference mean or 100%, that it has not reached.
export function format(value, digits = 0, landmarks = []) {
  if (value == null) return "–";
  const misleads = (mark) => mark !== value && formats[digits].format(mark) === formats[digits].format(value);
  return digits < MOST_DIGITS && landmarks.some(misleads) ? format(value, digits + 1, landmarks) : formats[digits].format(value);
}

export const collator = new Intl.Collator(site.language, { numeric: true });
// For comparing: without accents, case or punctuation.
export const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}\s]/gu, "").toLowerCase();
export const yearsFrom = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);

// Sorted years as "2018–2020, 2022".
export function yearRanges(years) {
  const firsts = years.filter((year) => !years.includes(year - 1));
  const lasts = years.filter((year) => !years.includes(year + 1));
  return firsts.map((first, n) => (first === lasts[n] ? first : `${first}–${lasts[n]}`)).join(", ");
}
