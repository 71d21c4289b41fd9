// Countries, languages, collections and categories, as the reader's language names them.
import site from "site";
import { plain, say, t } from "text";

const regionNames = (language, style) => new Intl.DisplayNames(language, { type: "region", fallback: "none", style });
const ownRegions = regionNames(site.language);
const allRegions = site.languages.flatMap((language) => [regionNames(language), regionNames(language, "short")]);
const isCountryCode = (text) => /^[A-Z]{2}$/.test(text);

export const countryName = (code, otherwise = code) => (isCountryCode(code) && ownRegions.of(code)) || otherwise || "";
export const countryNames = (code) => (isCountryCode(code) ? allRegions.map((names) => names.of(code) ?? "") : []);

// An address may name a country in any of the report's languages.
const countryCodes = new Map();
export function countryCode(text) {
  if (!text) return "";
  if (!countryCodes.size) {
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
    for (const code of letters.flatMap((first) => letters.map((second) => first + second))) {
      const current = new Intl.Locale("und", { region: code }).toString().slice(-2); // GB for UK
      for (const name of [code, ...countryNames(code)]) countryCodes.set(plain(name), current);
    }
  }
  if (!countryCodes.has(text)) countryCodes.set(text, countryCodes.get(plain(text)) ?? text);
  return countryCodes.get(text);
}

const languages = new Intl.DisplayNames(site.language, { type: "language", fallback: "none" });
function languageName(code, otherwise) {
  const name = (/^[a-z]{2,3}$/.test(code) && languages.of(code)) || otherwise || code;
  return name[0].toUpperCase() + name.slice(1);
}

export const collectionName = (code) => (
  code in site.collectionCountries ? countryName(site.collectionCountries[code]) : t.collections[code] ?? code);
export const collectionLabel = (code) => (collectionName(code) === code ? code : `${collectionName(code)} (${code})`);
export const collectionsIn = (text) => text?.split(";").filter(Boolean) ?? [];

export const categoryName = (level, name) => (
  ["domain", "field"].includes(level) && Object.hasOwn(t.categories, name) ? t.categories[name] : name);
export const shortId = (id) => id.replace(/^https?:\/\/[^/]+\//, "");

// OpenAlex's works name some organisations only by an id, as the parent of another.
export function entityName({ kind, id, name, child }) {
  if (kind === "country") return countryName(id, name);
  if (kind === "collection") return collectionLabel(id);
  if (kind.endsWith("language")) return languageName(id, name);
  if (kind === "scielo") return t.sides[id];
  if (kind === "sdg") return `${id.split("/").at(-1)}. ${t.goals[id.split("/").at(-1)]}`;
  return name && name !== id ? name : say(child ? t.parent_of : t.unnamed, { child, id: shortId(id) });
}
