// Reads a table's cells by the names of their columns.
import type { Report, Table } from "./data";

export class Row {
  constructor(
    /** The row's place in the table as it was given. */
    readonly index: number,
    private readonly cells: (number | null)[],
    private readonly places: Map<string, number>,
    private readonly strings: string[],
  ) {}

  /** Null if the cell is empty, or there is no such column. */
  cell(column: string): number | null {
    return this.cells[this.places.get(column) ?? -1] ?? null;
  }

  number(column: string): number {
    return this.cell(column) ?? 0;
  }

  text(column: string): string {
    return this.strings[this.cell(column) ?? -1] ?? "";
  }
}

export function rowsOf(report: Report, table: Table): Row[] {
  const places = new Map(table.columns.map((column, place) => [column.name, place]));
  return table.rows.map((cells, index) => new Row(index, cells, places, report.strings));
}

export function hasRows(table: Table | undefined): table is Table {
  return table !== undefined && table.rows.length > 0;
}

export function largest<T>(items: T[], measure: (item: T) => number): number {
  return items.reduce((most, item) => Math.max(most, measure(item)), 0);
}
