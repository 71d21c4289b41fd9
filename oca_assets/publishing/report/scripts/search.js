// Finding journals and other entities by what people type or paste.
import site from "site";
import { load } from "data";
import { countryNames, entityName, shortId } from "names";
import { plain } from "text";

const ISSN = /(?<!\d)\d{4}[\s\p{Pd}−]?\d{3}[\dx](?!\d)/giu;
const SOURCE_ID = /\bS\d+\b/gi;
// What comes along with an identifier, and punctuation that is not inside a number.
const NOT_WORDS = /https?:\S*\/|\b([ep]-?)?issn(-?l)?(?![a-z])|\bopenalex\b|(?<!\d)\p{P}|\p{P}(?!\d)/giu;

// Whether a text, made plain, has one of the query's ISSNs or ids, or else all its words. Two to four
// capitals, such as UK, are an abbreviation, and no part of "Ukraine".
function matcher(query) {
  const ids = [...query.matchAll(ISSN), ...query.matchAll(SOURCE_ID)].map(([id]) => ` ${plain(id).replace(/\s/, "")} `);
  const words = /^\p{Lu}{2,4}$/u.test(query.trim()) ? [` ${plain(query.trim())} `] : plain(query.replace(NOT_WORDS, " ")).split(/\s+/);
  return (text) => ids.some((id) => text.includes(id)) || words.every((word) => text.includes(word));
}

const searchText = (names) => ` ${plain(names.join(" "))} `;

// CNRS for "Centre National de la Recherche Scientifique", also where its small words have capitals.
const initials = (name) => [/(?<!\p{L})\p{Lu}/gu, /(?<!\p{L})\p{L}(?=\p{L}{3})/gu].map((first) => name.match(first)?.join("") ?? "");

// Every journal that the home knows of and the query matches. See directory.py.
export async function findJournals(query) {
  const known = await load("names");
  known.texts ??= known.map(([title, names]) => searchText([title, ...names]));
  const matches = matcher(query);
  return known.flatMap(([title, , years, scieloYears, leftOut, partialYears, page, hasPage], position) => (
    matches(known.texts[position])
      ? { position, title, years, scieloYears, leftOut, partialYears, path: (hasPage || years.length) && `journals/${page}`, lacksPage: !hasPage }
      : []));
}

// Those of every list, each with its `view`.
export async function findEntities(query) {
  const matches = matcher(query);
  const lists = await Promise.all(Object.keys(site.entityLists).map(async (view) => (await load(view)).flatMap((entity) => {
    const { id, ror, name, country, aliases } = entity;
    const places = countryNames(country ?? id);
    entity.text ??= searchText([
      entityName(entity), name ?? "", ...initials(name ?? ""), ...aliases, ...[id, ror ?? ""].map(shortId),
      ...places, ...places.map((each) => each.replaceAll(/\s/g, "")),
    ]);
    return matches(entity.text) ? { ...entity, title: entityName(entity), view } : [];
  })));
  return lists.flat();
}
