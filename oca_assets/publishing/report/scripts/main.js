// Where every page starts. `lists/` has a module for each tab, and `pages/` one for each kind of page.
import site from "site";
import { addressOf, asked, Choices, drawOnChoice, go, redraw, root } from "choices";
import { compared } from "comparison";
import { drawLoaded, loadPage } from "data";
import { prepareList } from "list";
import { printOnOneSheet } from "paper";
import { describePage } from "takeaway";
import { byId, element, joined, notice, t } from "text";

const tabs = [...document.querySelectorAll("nav button")];

function showTabs(view) {
  for (const tab of tabs) {
    const count = tab.dataset.view === "compare" && compared().length;
    tab.textContent = t[tab.dataset.view] + (count ? ` (${count})` : "");
    tab.ariaCurrent = tab.dataset.view === view;
    // On a phone the tabs are one line that scrolls.
    if (tab.dataset.view === view) tab.parentElement.scrollLeft = tab.offsetLeft - 100;
  }
}

function drawList() {
  const choices = new Choices();
  const view = choices.pick("view", tabs.map((tab) => [tab.dataset.view, t[tab.dataset.view]]));
  showTabs(view);
  if (byId("search").value !== asked("search")) byId("search").value = asked("search");
  return drawLoaded(choices, async () => {
    const { default: make } = await import(`lists/${site.listModules[view] ?? view}`);
    return prepareList(await make(choices, view), choices, view);
  });
}

// The files of all pages are alike, so a page knows itself by its address.
function drawPage() {
  const [, folder, name] = location.pathname.match(/([^/]+)\/([^/]+?)(?:\.html)?$/);
  const choices = new Choices();
  showTabs();
  return drawLoaded(choices, async () => {
    const data = await loadPage(`${folder}/${name}`);
    if (!data) return () => [notice(t.no_page)];
    const { default: make } = await import(folder === "journals" ? "pages/journal" : "pages/entity");
    const { title, heading, body } = make(data, choices, `${folder}/${name}`);
    return () => {
      document.title = joined(title, t.site_title);
      describePage(joined(title, choices.summary));
      byId("heading").replaceChildren(element("h1", {}, title), ...heading().filter(Boolean));
      return body();
    };
  });
}

for (const tab of tabs) {
  const { view } = tab.dataset;
  tab.onclick = () => (root ? location.assign(addressOf("index", { view })) : go({ view, sort: "", page: "" }, true));
}
byId("retry").onclick = redraw;
// On a phone the filters would fill the first screen.
byId("filters").open = !matchMedia(byId("phone-style").media).matches;
if (root) printOnOneSheet(); else byId("search").oninput = () => go({ search: byId("search").value, page: "" });
drawOnChoice(root ? drawPage : drawList, !root);
