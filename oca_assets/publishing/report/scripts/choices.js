// The reader's choices. They live in the address, so that a view can be linked to and returned to.

const asked = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";

// A change that `isStep` is one that Back undoes.
function ask(changes, isStep = false) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.set(name, value); else address.delete(name);
  }
  if (`#${address}` !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", `#${address}`);
}

// The choices of one drawing. An option is [value, label]. Nothing on the page changes before `show`.
class Choices {
  made = new Map();
  missed = [];

  // One of `options`. If the address asks for another, the page says so.
  pick(name, options, start) {
    const find = (wanted) => options.find(([value]) => value === wanted);
    const [value, label] = find(asked(name)) ?? find(start) ?? options[0];
    if (asked(name) && asked(name) !== value) {
      this.missed.push(say(t.missed, { choice: t[name], asked: asked(name), shown: label }));
    }
    this.made.set(name, { options, value, label });
    return value;
  }

  // One of `values`, or "" for all. What was chosen stays chosen, even where nothing has it.
  narrow(name, values, labelOf, value = asked(name)) {
    const options = [...new Set(values).add(value)].filter(Boolean).map((each) => [each, labelOf(each)]);
    options.sort((a, b) => collator.compare(a[1], b[1]));
    const label = value && `${t[name]}: ${labelOf(value)}`;
    if (options.length) this.made.set(name, { options: [["", t.all], ...options], value, label });
    return value;
  }

  // In words and in full, which a narrow list cannot show.
  get summary() {
    return joined(...[...this.made].map(([name, { label }]) => byId(name) && label));
  }

  show() {
    for (const select of document.querySelectorAll("select")) {
      const { options = [], value } = this.made.get(select.id) ?? {};
      if (select.offered !== String(options)) { // an open list would close
        select.replaceChildren(...options.map(([each, label]) => new Option(label, each)));
        select.offered = String(options);
      }
      select.value = value;
      select.parentElement.hidden = !options.length;
    }
    // The defaults too, since those of the next release will be others.
    ask(Object.fromEntries([...this.made].map(([name, { value }]) => [name, value])));
    tell("missed", this.missed.join(" "));
  }
}

const spanName = (span) => t.spans[span] ?? say(t.spans.window, { years: span.match(/\d+/) });
const pickSpan = (choices, spans = site.offeredSpans) => (
  choices.pick("span", spans.map((span) => [span, spanName(span)]), site.start.span));
const pickLevel = (choices, levels) => choices.pick("level", levels.map((name) => [name, t.levels[name]]), site.start.level);
const pickCounting = (choices, countings) => choices.pick("counting", countings.map((name) => [name, t.countings[name]]));
const pickYear = (choices, years, start = site.start.year) => (
  Number(choices.pick("year", years.map((year) => [String(year), String(year)]).reverse(), String(start))));

// On a page of its own, where Back should lead to the list that the reader came from.
function drawOnChoice(draw) {
  const redraw = () => {
    const choices = new Choices();
    draw(choices);
    choices.show();
  };
  for (const select of document.querySelectorAll("select")) {
    select.addEventListener("input", () => { ask({ [select.id]: select.value }); redraw(); });
  }
  addEventListener("popstate", redraw);
  redraw();
}
