// The list of findings, and what joins it to the view. Names only ever go into `textContent`.
// The address "#3" opens the page on the third finding.

const MOST_ROWS = 2000;
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const order = { column: -1, sign: 1 };
// The option of the status filter that hides the touching pairs that do not fail.
const BUT_TOUCHING = "all but touching";
const openGroups = new Set();
let selected = null;
let view = null;

function add(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function shown(cell) {
  if (typeof cell !== "number") return cell;
  return Number.isInteger(cell) ? String(cell) : String(Number(cell.toPrecision(3)));
}

function compare(x, y) {
  const [a, b] = [x.cells[order.column], y.cells[order.column]];
  return order.sign * (typeof a === "number" ? a - b : a.localeCompare(b, undefined, { numeric: true }));
}

function hasStatus({ cells, fails }, status) {
  return status === BUT_TOUCHING ? cells[0] !== "touching" || fails : !status || cells[0] === status;
}

function addRow(className, onclick) {
  const row = add(byId("rows"), "tr", "");
  Object.assign(row, { className, onclick, tabIndex: 0 });
  row.onkeydown = (event) => event.key === "Enter" && row.click();
  return row;
}

/** A name that is too long loses its upper levels first, and then the middle of its last level. */
function addCell(row, text, className) {
  const cell = Object.assign(add(row, "td", ""), { className, title: text });
  const pieces = text.match(/^(.*\/)?(.*?)(.{0,7})$/su);
  const line = add(cell, "div", "");
  ["levels", "start", "end"].forEach((role, k) => {
    if (pieces[k + 1]) add(line, "span", pieces[k + 1]).className = role;
  });
  return cell;
}

function addFinding(finding) {
  const row = addRow(finding.accepted ? "accepted" : finding.cells[0], () => select(finding));
  row.finding = finding;
  row.setAttribute("aria-selected", finding === selected);
  finding.cells.forEach((cell, k) => {
    addCell(row, shown(cell) + (k === 0 && finding.accepted ? " (accepted)" : ""), typeof cell);
  });
}

function addGroup(part, findings) {
  const row = addRow("group", () => {
    const place = row.sectionRowIndex;
    if (!openGroups.delete(part)) openGroups.add(part);
    listFindings();
    byId("rows").children[place].focus();
  });
  row.setAttribute("aria-expanded", openGroups.has(part));
  addCell(row, String(findings.length), "count");
  addCell(row, report.names[part], "string").colSpan = report.columns.length - 1;
}

/** A finding is under both of its parts. The parts with the most that fail come first. */
function groupedByPart(findings) {
  const groups = new Map();
  for (const finding of findings) {
    for (const part of new Set(finding.parts)) {
      if (!groups.has(part)) groups.set(part, { part, own: [], failing: 0 });
      groups.get(part).own.push(finding);
      groups.get(part).failing += finding.fails ? 1 : 0;
    }
  }
  return [...groups.values()].sort((x, y) => y.failing - x.failing || y.own.length - x.own.length);
}

function listFindings() {
  const [text, status] = [byId("search").value.toLowerCase(), byId("status").value];
  const kept = report.findings.filter((finding) => hasStatus(finding, status)
    && [...finding.cells, ...finding.notes ?? []].some((cell) => shown(cell).toLowerCase().includes(text)));
  if (order.column >= 0) kept.sort(compare);
  const rowsOf = (findings) => findings.map((finding) => () => addFinding(finding));
  const rows = !byId("grouped").checked ? rowsOf(kept) : groupedByPart(kept).flatMap(({ part, own }) =>
    [() => addGroup(part, own), ...rowsOf(openGroups.has(part) ? own : [])]);
  byId("rows").textContent = "";
  for (const addOne of rows.slice(0, MOST_ROWS)) addOne();
  byId("more").textContent = rows.length === 0 ? (report.scene ? "No contacts." : "No findings.")
    : rows.length > MOST_ROWS ? `${rows.length - MOST_ROWS} more: narrow the filter to see them.` : "";
  view?.showMarkers(kept.filter(({ fails }) => fails));
}

function showFrame(number) {
  byId("frame").value = number;
  byId("frame-name").textContent = report.frames[number].name;
  view?.showFrame(number);
}

function select(finding, atOnce = false) {
  selected = finding;
  const rows = [...byId("rows").children];
  for (const row of rows) row.setAttribute("aria-selected", row.finding === finding);
  if (!rows.includes(document.activeElement)) {
    rows.find((row) => row.finding === finding)?.scrollIntoView({ block: "center" });
  }
  if (finding?.frame !== undefined) showFrame(finding.frame);
  if (!view) return;
  byId("caption").textContent = "";
  finding?.notes?.forEach((note, k) => {
    add(byId("caption"), "div", `${finding.cells[k + 1]} (${note})`).className = "ab"[k];
  });
  view.choose(finding, atOnce);
}

document.title = byId("title").textContent = report.title;
byId("summary").textContent = report.summary;
for (const warning of report.warnings ?? []) add(byId("warnings"), "p", `Warning: ${warning}.`);
report.columns.forEach((name, column) => {
  const heading = add(byId("columns"), "th", name);
  heading.className = column === 0 ? "status" : typeof report.findings[0]?.cells[column];
  heading.onclick = () => {
    Object.assign(order, { column, sign: order.column === column ? -order.sign : 1 });
    for (const other of byId("columns").children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    listFindings();
  };
});
add(byId("status"), "option", `all (${report.findings.length})`).value = "";
for (const status of new Set(report.findings.map(({ cells }) => cells[0]))) {
  const count = report.findings.filter(({ cells }) => cells[0] === status).length;
  add(byId("status"), "option", `${status} (${count})`).value = status;
}
const opening = report.findings[Number(location.hash.slice(1)) - 1] ?? null;
const notTouching = report.findings.filter((finding) => hasStatus(finding, BUT_TOUCHING));
if (notTouching.length < report.findings.length && notTouching.some(({ fails }) => fails)) {
  const option = new Option(`${BUT_TOUCHING} (${notTouching.length})`, BUT_TOUCHING);
  byId("status").add(option, 1);
  option.selected = !opening || notTouching.includes(opening);
}
byId("search").oninput = byId("status").onchange = byId("grouped").onchange = listFindings;
byId("whole").onclick = () => select(null);
byId("grouping").hidden = !report.names;
byId("seeing").hidden = !report.scene;
byId("translucent").onchange = (event) => view?.setTranslucent(event.target.checked);
document.body.classList.toggle("accepting", report.findings.some(({ accepted }) => accepted));
document.body.classList.toggle("scene", Boolean(report.scene));

try {
  view = new View(byId("view"), report, select);
} catch (error) {
  byId("caption").textContent = `The 3D view needs WebGL: ${error.message}`;
}
if (report.frames) {
  byId("player").hidden = false;
  byId("frame").max = report.frames.length - 1;
  byId("frame").oninput = (event) => showFrame(Number(event.target.value));
  showFrame(0);
}
listFindings();
select(opening, true);
