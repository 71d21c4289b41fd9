// The reader's choices. They live in the address, so that a view can be linked to and returned to.
import site from "site";
import { byId, collator, element, joined, say, t, tell } from "text";

// These go along with every link. The others belong to one list.
const CARRIED = ["year", "period", "span", "level", "counting", "category", "collection", "country", "compare"];

export const root = document.documentElement.dataset.root;
const address = () => new URLSearchParams(location.hash.slice(1));
export const asked = (name) => address().get(name) ?? "";

// A change that `isStep` is one that Back undoes.
function ask(changes, isStep = false) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value); else next.delete(name);
  }
  if (`#${next}` !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", `#${next}`);
}

export function addressOf(path, more = {}) {
  const carried = [...address()].filter(([name]) => CARRIED.includes(name));
  return `${root}${path}.html#${new URLSearchParams({ ...Object.fromEntries(carried), ...more })}`;
}
export const link = (path, title, more) => element("a", { href: addressOf(path, more) }, title);

let draw;

// Drawing replaces the control that has the keyboard's focus, so its successor gets that focus.
export async function redraw() {
  const { focus } = document.activeElement?.dataset ?? {};
  await draw();
  if (focus && document.activeElement === document.body) {
    [...document.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === focus)?.focus({ preventScroll: true });
  }
}

export function go(changes, isStep = false) {
  ask(changes, isStep);
  return redraw();
}

// On a page of its own a choice is no step, since Back should lead to the list that the reader came from.
export function drawOnChoice(drawing, areSteps) {
  draw = drawing;
  for (const select of document.querySelectorAll("select")) {
    // A category belongs to its level.
    const others = { page: "", ...(select.id === "level" && { category: "" }) };
    select.oninput = () => go({ [select.id]: select.value, ...others }, areSteps);
  }
  addEventListener("popstate", redraw);
  return redraw();
}

// The choices of one drawing. An option is [value, label]. Nothing on the page changes before `show`.
export class Choices {
  made = new Map();
  missed = [];

  // One of `options`. If the address asks for another, the page says so.
  pick(name, options, start, title = t[name]) {
    const find = (wanted) => options.find(([value]) => value === wanted);
    const [value, label] = find(asked(name)) ?? find(start) ?? options[0];
    if (asked(name) && asked(name) !== value) {
      this.missed.push(say(t.missed, { choice: title, asked: asked(name), shown: label }));
    }
    this.made.set(name, { options, value, title, label: title === t[name] ? label : `${title}: ${label}` });
    return value;
  }

  // One of `values`, or "" for all. What was chosen stays chosen, even where nothing has it.
  narrow(name, values, labelOf, value = asked(name)) {
    const options = [...new Set(values).add(value)].filter(Boolean).map((each) => [each, labelOf(each)]);
    options.sort((a, b) => collator.compare(a[1], b[1]));
    const label = value && `${t[name]}: ${labelOf(value)}`;
    if (options.length) this.made.set(name, { options: [["", t.all], ...options], value, label, title: t[name] });
    return value;
  }

  span(spans = site.offeredSpans) {
    return this.pick("span", spans.map((span) => [span, spanName(span)]), site.start.span);
  }

  level(levels) {
    return this.pick("level", levels.map((name) => [name, t.levels[name]]), site.start.level);
  }

  counting(countings) {
    return this.pick("counting", countings.map((name) => [name, t.countings[name]]));
  }

  year(years, start = site.start.year, title = t.year) {
    return Number(this.pick("year", years.map((year) => [String(year), String(year)]).reverse(), String(start), title));
  }

  // In words and in full, which a narrow list cannot show.
  get summary() {
    return joined(...[...this.made].map(([name, { label }]) => byId(name) && label));
  }

  show() {
    for (const select of document.querySelectorAll("select")) {
      const { options = [], value, title = "" } = this.made.get(select.id) ?? {};
      if (select.offered !== String(options)) { // an open list would close
        select.replaceChildren(...options.map(([each, label]) => new Option(label, each)));
        select.offered = String(options);
      }
      select.value = value;
      select.previousElementSibling.textContent = title === t.year ? t.publication_year : title;
      select.parentElement.hidden = !options.length;
    }
    byId("filters").hidden = ![...this.made.keys()].some(byId);
    // The defaults too, since those of the next release will be others. Where there was nothing to
    // choose from, the next page should not take the one option for the reader's choice.
    const chosen = [...this.made].filter(([name, { options }]) => name !== "counting" || options.length > 1);
    ask(Object.fromEntries(chosen.map(([name, { value }]) => [name, value])));
    tell("missed", this.missed.join(" "));
  }
}

export const spanName = (span) => t.spans[span] ?? say(t.spans.window, { years: span.match(/\d+/) });
