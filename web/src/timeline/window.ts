const NARROWEST_NS = 10;

/** The stretch of time in view, which never leaves the trace. */
export class TimeWindow {
  from: number;
  to: number;
  private readonly last: number;

  constructor(
    private readonly first: number,
    last: number,
    private readonly changed: () => void,
  ) {
    this.from = first;
    this.to = this.last = Math.max(last, first + NARROWEST_NS);
  }

  get length(): number {
    return this.to - this.from;
  }

  show(from: number, to: number): void {
    // Far from zero, a double no longer tells single nanoseconds apart.
    const narrowest = Math.max(NARROWEST_NS, Math.abs(from) * 1e-13);
    const length = Math.min(Math.max(to - from, narrowest), this.last - this.first);
    this.from = Math.min(Math.max((from + to - length) / 2, this.first), this.last - length);
    this.to = this.from + length;
    this.changed();
  }

  showAll(): void {
    this.show(this.first, this.last);
  }

  pan(by: number): void {
    this.show(this.from + by, this.to + by);
  }

  /** A factor below 1 zooms in. The time `around` stays where it is. */
  zoom(factor: number, around = (this.from + this.to) / 2): void {
    this.show(around - (around - this.from) * factor, around + (this.to - around) * factor);
  }
}
