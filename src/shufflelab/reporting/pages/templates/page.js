"use strict";
// A page can be read without this script. It adds sorting and searching, and opens folded parts.

const LEADING_NUMBER = /^[<>≤≥]?\s*([-+]?(?:\d+(?:,\d{3})*\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?![\w.])/;
const MORE_ROWS = 500;
const collator = new Intl.Collator("en", {numeric: true});

// NaN if the cell does not begin with a number, as "0.02 ± 0.01" and "40%" do.
function leadingNumber(text) {
  return parseFloat(LEADING_NUMBER.exec(text.replace("−", "-"))?.[1].replaceAll(",", ""));
}

// Whichever the direction, numbers come before words, and empty cells last.
function sortedRows(rows, column, direction) {
  const keyed = rows.map(row => {
    const text = row.cells[column];
    return {row, text, number: leadingNumber(text)};
  });
  const filled = keyed.filter(key => key.text);
  const isNumeric = 2 * filled.filter(key => !isNaN(key.number)).length >= filled.length;
  const rank = key => !key.text ? 2 : isNumeric && !isNaN(key.number) ? 0 : 1;
  const compare = (a, b) => rank(a) ? collator.compare(a.text, b.text) : a.number - b.number;
  return keyed.sort((a, b) => rank(a) - rank(b) || direction * compare(a, b)).map(key => key.row);
}

// The header, and the records at these places. A line break within quotes ends no record.
function csvRows(text, places) {
  const records = [];
  let isQuoted = false;
  for (const line of text.split(/(?<=\n)/)) {
    records.push((isQuoted ? records.pop() : "") + line);
    if (line.split('"').length % 2 === 0) isQuoted = !isQuoted;
  }
  return records[0] + places.map(place => records[Number(place) + 1]).join("");
}

function latexRows(text, places) {
  const lines = text.split("\n");
  const start = lines.indexOf("\\midrule") + 1, end = lines.indexOf("\\bottomrule");
  return [...lines.slice(0, start), ...places.map(place => lines[start + place]), ...lines.slice(end)].join("\n");
}

class SortableTable {
  constructor(table) {
    this.body = table.tBodies[0];
    this.closingRows = Number(table.dataset.closingRows ?? 0);
    this.records = table.dataset.records?.split(" ");
    this.headings = [...table.tHead.rows[0].cells];
    this.limit = this.body.rows.length;
    this.modelsColumn = table.dataset.modelsColumn;
    for (const row of this.body.rows) this.offerModel(row);
    const section = table.closest("details");
    [this.data, this.controls, this.status, this.more, this.box] =
      ["script", ".controls", "[role=status]", ".more", ".scroll"].map(s => section?.querySelector(s));
    for (const heading of this.headings) {
      const button = Object.assign(document.createElement("button"), {type: "button"});
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => this.sortBy(heading));
    }
    if (this.controls) {
      this.controls.hidden = false;
      this.controls.addEventListener("input", () => this.show());
      // After Back or Forward, a browser puts the menus back as they were, and sends no event.
      addEventListener("pageshow", () => setTimeout(() => this.isFiltered() && this.show()));
    }
    section?.querySelector(".downloads")?.addEventListener("click", event => {
      const link = event.target.closest("a"), rows = this.matching();
      if (!link || (!this.sorted && rows.length === this.rows.length)) return;
      event.preventDefault();
      event.stopPropagation();
      this.save(link, rows);
    });
    if (this.data) {
      this.more.hidden = false;
      this.more.addEventListener("click", () => {
        this.limit += MORE_ROWS;
        this.show();
      });
    }
  }

  // The markup has only a long table's first rows. All are read when they are first needed.
  get rows() {
    if (!this.allRows) {
      const elements = [...this.body.rows];
      const {rows, bold} = this.data
        ? JSON.parse(this.data.textContent)
        : {rows: elements.map(row => [...row.cells].map(cell => cell.textContent.trim())), bold: []};
      this.allRows = rows.map((cells, down) => ({cells, down, element: elements[down], bold: []}));
      for (const [down, across] of bold) this.allRows[down].bold.push(across);
    }
    return this.allRows;
  }

  sortBy(heading) {
    const order = heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
    for (const other of this.headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    const end = this.rows.length - this.closingRows, direction = order === "ascending" ? 1 : -1;
    this.sorted = sortedRows(this.rows.slice(0, end), heading.cellIndex, direction).concat(this.rows.slice(end));
    this.show();
    this.box?.scrollTo({top: 0});
  }

  isFiltered() {
    return [...this.controls.querySelectorAll("input, select")].some(control => control.value);
  }

  matching() {
    const rows = this.sorted ?? this.rows;
    if (!this.controls) return rows;
    const words = this.controls.querySelector("input").value.toLowerCase().match(/\S+/g) ?? [];
    const menus = [...this.controls.querySelectorAll("select")].filter(menu => menu.value);
    this.controls.classList.toggle("in-use", words.length + menus.length > 0);
    return rows.filter(row => {
      row.text ??= row.cells.join(" ").toLowerCase();
      return words.every(word => row.text.includes(word))
        && menus.every(menu => row.cells[menu.dataset.column] === menu.value);
    });
  }

  show() {
    const found = this.matching(), shown = found.slice(0, this.limit);
    this.body.replaceChildren(...shown.map(row => row.element ??= this.newRow(row)));
    if (!this.status) return;
    const [some, many, all] = [shown, found, this.rows].map(rows => rows.length.toLocaleString("en"));
    const matches = many === all ? "" : `${many} of ${all} rows match. A download holds only those. `;
    this.status.textContent = matches + (some === many ? "" : `The first ${some} of ${many} rows.`);
    this.more.hidden = some === many;
  }

  // The rows are picked from the embedded file, so that they are escaped just as they are there.
  async save(link, rows) {
    const text = await (await unpacked(link.href)).text(), name = fileName(link);
    const kept = name.endsWith(".csv")
      ? csvRows(text, rows.map(row => this.records?.[row.down] ?? row.down))
      : latexRows(text, rows.map(row => row.down));
    save(new Blob([kept]), name);
  }

  newRow({cells, bold}) {
    const row = document.createElement("tr");
    cells.forEach((text, across) => {
      const cell = row.insertCell();
      cell.classList.toggle("long", text.length > this.data.dataset.longCell);
      (bold.includes(across) ? cell.appendChild(document.createElement("b")) : cell).textContent = text;
    });
    this.offerModel(row);
    return row;
  }

  offerModel(row) {
    if (!row.cells[this.modelsColumn]?.textContent) return;
    const cell = row.cells[0], runId = cell.textContent;
    const onclick = async () => (await showModel(runId)).focus();
    cell.replaceChildren(Object.assign(document.createElement("button"), {type: "button", textContent: runId, onclick}));
  }
}

let keptModels;

// Returns the model's heading.
async function showModel(runId) {
  const section = document.getElementById("models");
  const [menu, heading, box, absent] = ["select", "h3", ".whole-model", "template"].map(s => section.querySelector(s));
  keptModels ??= unpacked(section.dataset.address).then(content => content.text()).then(JSON.parse);
  const {models, runs} = await keptModels, [words, place] = runs[runId] ?? [];
  heading.textContent = words ? `Run ${runId}: ${words}` : `Run ${runId}`;
  menu.value = runId;
  box.innerHTML = words ? models[place] : absent.innerHTML;
  if (!words) box.querySelector("span").textContent = runId;
  box.scrollTo({top: 0});
  section.scrollIntoView();
  return heading;
}

function unfold(fragment) {
  document.getElementById(decodeURIComponent(fragment.slice(1)))?.closest("details")?.setAttribute("open", "");
}

// Large files are embedded compressed, and saved as they were.
async function unpacked(address) {
  const content = new Blob([Uint8Array.from(atob(address.split(",")[1]), letter => letter.charCodeAt(0))]);
  if (!address.startsWith("data:application/gzip")) return content;
  return new Response(content.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

function fileName(link) {
  return link.download.replace(/\.gz$/, "");
}

function save(content, name) {
  Object.assign(document.createElement("a"), {href: URL.createObjectURL(content), download: name}).click();
}

// The page, or its folder, may have been sent on without the index.
function removeIfDead(back) {
  if (location.pathname.split("/").at(-2) !== back.dataset.study) return back.remove();
  Object.assign(new Image(), {onerror: () => back.remove(), src: "../all/index.svg"});
}

// The index may have been sent on without the studies' pages.
function unlinkIfAlone(notice) {
  function unlink() {
    notice.hidden = false;
    document.querySelectorAll("#archive, .see").forEach(element => element.remove());
    document.querySelectorAll("a:not([href^='#'], [download])").forEach(link => link.replaceWith(...link.childNodes));
  }
  Object.assign(new Image(), {onerror: unlink, src: "index.svg"});
}

document.querySelectorAll("table.sortable").forEach(table => new SortableTable(table));
for (const controls of document.querySelectorAll("#models .controls")) {
  controls.hidden = false;
  controls.addEventListener("change", event => showModel(event.target.value));
}
document.querySelectorAll("#back").forEach(removeIfDead);
document.querySelectorAll("#alone").forEach(unlinkIfAlone);
addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link?.getAttribute("href").startsWith("#")) unfold(link.hash);
  if (link?.download.endsWith(".gz") && window.DecompressionStream) {
    event.preventDefault();
    unpacked(link.href).then(content => save(content, fileName(link)));
  }
});
addEventListener("hashchange", () => unfold(location.hash));
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach(fold => fold.open = true);
  addEventListener("afterprint", () => folded.forEach(fold => fold.open = false), {once: true});
});
unfold(location.hash);
