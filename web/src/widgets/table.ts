// A command's answer as a table that sorts and searches. Only one page of rows is ever in the document.
import type { Report, Table } from "../data";
import { button, el, note, searchBox, status, toolbar, type Child } from "../dom";
import { count, figure, plural } from "../format";
import { rowsOf, type Row } from "../rows";

const PAGE_ROWS = 20;
/** A table this short needs no search. */
const FEW_ROWS = 8;
const natural = new Intl.Collator("en", { numeric: true });

type Column = Table["columns"][number];

/** A column that is drawn from the others. */
export interface Picture {
  heading: string;
  /** The column that it stands before. */
  before: string;
  wide?: boolean;
  legend?: Node;
  draw: (row: Row) => Child;
}

export interface TableOptions {
  /** What a row is, such as "name". */
  thing: string;
  /** Columns to show first, in this order. */
  first?: string[];
  hide?: string[];
  picture?: Picture;
  /** Takes over the cells of some columns. */
  cells?: Record<string, (row: Row) => Child>;
  /** What opens under a row when its name is pressed. */
  details?: (row: Row) => Node;
}

export function tableNotes(table: Table): HTMLElement[] {
  const leftOut = table.leftOut > 0 ? [`There was no room in this page for ${plural(table.leftOut, "more row")}.`] : [];
  return [...table.notes, ...leftOut].map(note);
}

/** Empty cells come last in either direction. */
function comparer({ name, type }: Column, sign: number): (a: Row, b: Row) => number {
  if (type === "text") return (a, b) => sign * natural.compare(a.text(name), b.text(name));
  return (a, b) =>
    Number(a.cell(name) === null) - Number(b.cell(name) === null) || sign * (a.number(name) - b.number(name));
}

function chooseColumns(table: Table, { first = [], hide = [] }: TableOptions): Column[] {
  const place = ({ name }: Column): number => (first.includes(name) ? first.indexOf(name) : first.length);
  return table.columns
    .filter(({ name }, at) => !hide.includes(name) && table.rows.some((cells) => cells[at] !== null))
    .sort((a, b) => place(a) - place(b));
}

class TableView {
  readonly element: HTMLElement;
  private readonly columns: Column[];
  private readonly all: Row[];
  private readonly searchTexts: string[];
  private readonly head = el("tr");
  private readonly body = el("tbody");
  private readonly position = status();
  private readonly previous = button("Previous", () => this.showPage(this.page - 1));
  private readonly next = button("Next", () => this.showPage(this.page + 1));
  private sorted: Row[];
  private found: Row[] = [];
  private query = "";
  private page = 0;

  constructor(
    report: Report,
    table: Table,
    private readonly options: TableOptions,
  ) {
    this.columns = chooseColumns(table, options);
    this.all = this.sorted = rowsOf(report, table);
    const texts = this.columns.filter((column) => column.type === "text");
    this.searchTexts = this.all.map((row) => texts.map(({ name }) => row.text(name).toLowerCase()).join("\n"));
    this.head.append(
      ...this.across(
        (column) => this.heading(column),
        (picture) => el("th", { scope: "col", class: picture.wide ? "wide" : "picture" }, picture.heading),
      ),
    );
    const grid = el("table", {}, el("thead", {}, this.head), this.body);
    this.element = el(
      "div",
      { class: "table", "data-thing": options.thing },
      this.controls(),
      el("div", { class: "scroll" }, grid),
      ...tableNotes(table),
    );
    this.search("");
  }

  private controls(): Child {
    const legend = this.options.picture?.legend;
    if (this.all.length <= FEW_ROWS) return legend && toolbar(legend);
    const search = searchBox(`Search ${this.options.thing}s`, (query) => this.search(query));
    return toolbar(search, legend, this.position, ...(this.all.length > PAGE_ROWS ? [this.previous, this.next] : []));
  }

  private across(ofColumn: (column: Column) => Node, ofPicture: (picture: Picture) => Node): Node[] {
    const { picture } = this.options;
    return this.columns.flatMap((column) =>
      picture?.before === column.name ? [ofPicture(picture), ofColumn(column)] : ofColumn(column),
    );
  }

  private heading(column: Column): HTMLElement {
    const style = column.name === "name" ? "name" : column.type === "text" ? "text" : "figure";
    const cell = el("th", { scope: "col", class: style, "data-column": column.name });
    const label = column.name.replace(/_ns$/, "").replace(/_pct$/, "\u00a0%").replaceAll("_", " ");
    cell.append(button(label, () => this.sort(column, cell)));
    return cell;
  }

  /** At first numbers descend and texts ascend, as with --sort. */
  private sort(column: Column, heading: HTMLElement): void {
    const present = heading.getAttribute("aria-sort");
    const ascending = present ? present === "descending" : column.type === "text";
    for (const cell of this.head.children) cell.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    this.sorted = [...this.all].sort(comparer(column, ascending ? 1 : -1));
    this.search(this.query);
  }

  private search(query: string): void {
    this.query = query;
    this.found = this.sorted.filter((row) => this.searchTexts[row.index]?.includes(query));
    this.showPage(0);
  }

  private showPage(page: number): void {
    const lastPage = Math.max(Math.ceil(this.found.length / PAGE_ROWS) - 1, 0);
    this.page = Math.min(Math.max(page, 0), lastPage);
    const first = this.page * PAGE_ROWS;
    const rows = this.found.slice(first, first + PAGE_ROWS);
    this.body.replaceChildren(...rows.map((row) => this.line(row)));
    const total = plural(this.found.length, this.options.thing);
    this.position.textContent = lastPage > 0 ? `${count(first + 1)}–${count(first + rows.length)} of ${total}` : total;
    // A disabled button would drop the keyboard's focus.
    this.previous.setAttribute("aria-disabled", String(this.page === 0));
    this.next.setAttribute("aria-disabled", String(this.page === lastPage));
  }

  private line(row: Row): HTMLElement {
    return el(
      "tr",
      {},
      ...this.across(
        (column) => this.cell(row, column),
        (picture) => el("td", {}, picture.draw(row)),
      ),
    );
  }

  private cell(row: Row, { name, type }: Column): HTMLElement {
    const own = this.options.cells?.[name];
    if (type === "text") {
      const content = own ? own(row) : name === "name" ? this.opener(row) : row.text(name);
      return el(
        "td",
        { class: name === "name" ? "name" : "text", title: row.text(name), "data-column": name },
        content,
      );
    }
    const value = row.cell(name);
    if (value === null) return el("td", { "data-column": name });
    const cell = el("td", { class: "figure", "data-column": name }, own ? own(row) : figure(value, type));
    if (type === "ns") cell.title = `${count(value)} ns`;
    return cell;
  }

  /** A name may be cut short in its cell, so it opens to its full length. */
  private opener(row: Row): HTMLElement {
    let opened: HTMLElement | undefined;
    const toggle = (): void => {
      opened?.remove();
      opened = opened ? undefined : this.details(row);
      if (opened) opener.closest("tr")?.after(opened);
      opener.setAttribute("aria-expanded", String(opened !== undefined));
    };
    const opener = button(row.text("name"), toggle, { "aria-expanded": "false" });
    return opener;
  }

  private details(row: Row): HTMLElement {
    const cell = el(
      "td",
      { colspan: this.head.children.length },
      el("code", {}, row.text("name")),
      this.options.details?.(row),
    );
    return el("tr", { class: "opened" }, cell);
  }
}

export function tableView(report: Report, table: Table, options: TableOptions): HTMLElement {
  return new TableView(report, table, options).element;
}
