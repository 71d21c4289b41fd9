// The data files. They are scripts, because a page opened from disk may not fetch JSON.
import site from "site";
import { root } from "choices";
import { byId, element, say, t, tell } from "text";

class LoadError extends Error {}

const loads = new Map();
const arrived = new Map();
// A file of another report would pair its figures with the wrong journals.
globalThis.oca = { receive: (stamp, name, packed) => stamp === site.stamp && arrived.set(name, packed) };

export const runScript = (src) => new Promise((settle) => {
  document.head.append(element("script", { src: `${root}${src}?${site.stamp}`, onload: settle, onerror: settle }));
});

async function read(name) {
  await runScript(`data/${name}.js`);
  try { // a file that was cut short loads too, but nothing arrives
    const bytes = Uint8Array.from(atob(arrived.get(name)), (letter) => letter.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  } catch {
    loads.delete(name); // so that it can be tried again
    throw new LoadError(`data/${name}.js`);
  }
}

export function load(name) {
  if (!loads.has(name)) loads.set(name, read(name));
  return loads.get(name);
}

// What a page such as "journals/S1" draws from, if there is one. A file holds a run of pages, in order.
export async function loadPage(path) {
  const [folder, name] = path.split("/");
  const file = Object.hasOwn(site.pageFiles, folder) ? site.pageFiles[folder].findLastIndex((first) => first <= name) : -1;
  const pages = file < 0 ? {} : await load(`${folder}-pages-${file}`);
  return Object.hasOwn(pages, name) ? pages[name] : null;
}

let attempts = 0;

// Earlier figures must not stand under the new choices, while these load or if they fail to.
// `prepare` gives a function that draws. That is not called if the reader has chosen again meanwhile.
export async function drawLoaded(choices, prepare) {
  const mine = ++attempts;
  byId("content").ariaBusy = true;
  let draw, failure;
  try {
    draw = await prepare();
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    failure = say(t.load_failed, { file: error.message });
  }
  if (mine !== attempts) return;
  choices.show();
  tell("failure", failure);
  byId("retry").hidden = !failure;
  for (const chart of document.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  byId("content").ariaBusy = false;
  byId("content").replaceChildren(...(failure ? [] : draw().flat().filter(Boolean)));
}
