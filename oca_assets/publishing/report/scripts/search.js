// Finding journals and other entities by what people type or paste.

const ISSN = /(?<!\d)\d{4}[\s\p{Pd}−]?\d{3}[\dx](?!\d)/giu;
const SOURCE_ID = /\bS\d+\b/gi;
// What comes along with an identifier, and punctuation that is not inside a number.
const NOT_WORDS = /https?:\S*\/|\b([ep]-?)?issn(-?l)?(?![a-z])|\bopenalex\b|(?<!\d)\p{P}|\p{P}(?!\d)/giu;

// Whether a text, made plain, has one of the query's ISSNs or ids, or else all its words.
function matcher(query) {
  const ids = [...query.matchAll(ISSN), ...query.matchAll(SOURCE_ID)].map(([id]) => ` ${plain(id).replace(/\s/, "")} `);
  const words = plain(query.replace(NOT_WORDS, " ")).split(/\s+/);
  return (text) => ids.some((id) => text.includes(id)) || words.every((word) => text.includes(word));
}

const searchText = (names) => ` ${plain(names.join(" "))} `;

// Every journal that the home knows of and the query matches, by position. See names.sql.
async function findJournals(query) {
  const known = await load("names");
  known.texts ??= known.map(([title, names]) => searchText([title, ...names]));
  const matches = matcher(query);
  const found = new Map();
  known.texts.forEach((text, position) => {
    if (!matches(text)) return;
    const [title, , years, scieloYears, leftOut, partialYears] = known[position];
    found.set(position, { position, title, years, scieloYears, leftOut, partialYears });
  });
  return found;
}
