// Who is being compared. The address holds their pages' paths.
import { asked, go, link } from "choices";
import { textColumn } from "table";
import { element, say, t } from "text";

export const MOST_COMPARED = 6;
export const compared = () => [...new Set(asked("compare").split(",").filter(Boolean))];

export function compareBox(path, title) {
  const isChosen = compared().includes(path);
  const isFull = !isChosen && compared().length >= MOST_COMPARED;
  return element("input", {
    type: "checkbox", checked: isChosen, disabled: isFull, dataset: { focus: `compare ${path}` },
    ariaLabel: `${t.compare}: ${title}`, title: isFull ? say(t.compare_full, { most: MOST_COMPARED }) : t.compare,
    onchange: () => go({ compare: (isChosen ? compared().filter((each) => each !== path) : [...compared(), path]).join(",") }),
  });
}

// A row has a `title`, and a `path` if it can be compared. That is also its page's, unless it `lacksPage`.
export const titleColumn = (name, more) => textColumn("title", name, {
  cell: ({ path, title, lacksPage }) => (
    path ? element("span", { className: "named" }, compareBox(path, title), lacksPage ? title : link(path, title)) : title),
  fields: [[name, (row) => row.title], ["id", (row) => row.path?.split("/")[1]]],
  ...more,
});
