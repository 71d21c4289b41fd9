// Countries, languages and collections, as the reader's language names them.

const regionNames = (language) => new Intl.DisplayNames(language, { type: "region", fallback: "none" });
const ownRegions = regionNames(site.language);
const allRegions = site.languages.map(regionNames);
const isCountryCode = (text) => /^[A-Z]{2}$/.test(text);

const countryName = (code, otherwise = code) => (isCountryCode(code) && ownRegions.of(code)) || otherwise || "";
const countryNames = (code) => (isCountryCode(code) ? allRegions.map((names) => names.of(code) ?? "") : []);

// An address may name a country in any of the report's languages.
const countryCodes = new Map();

function countryCode(text) {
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

function languageName(code, otherwise = code) {
  const name = (/^[a-z]{2,3}$/.test(code) && languages.of(code)) || otherwise;
  return name[0].toUpperCase() + name.slice(1);
}

const collectionName = (code) => (
  code in site.collectionCountries ? countryName(site.collectionCountries[code]) : t.collections[code] ?? code);
const collectionLabel = (code) => (collectionName(code) === code ? code : `${collectionName(code)} (${code})`);
const collectionsIn = (text) => text?.split(";").filter(Boolean) ?? [];

function entityName(kind, id, name) {
  if (kind === "country") return countryName(id, name);
  if (kind === "collection") return collectionLabel(id);
  if (kind.endsWith("language")) return languageName(id, name);
  return kind === "scielo" ? t.sides[id] : name;
}
