// The package has no types. These are the parts of it that the page uses.
declare module "d3-flame-graph" {
  export interface FlameNode<T> {
    data: T;
    parent: FlameNode<T> | null;
    children?: FlameNode<T>[];
    /** Its place across the graph, from 0 to 1. */
    x0: number;
    x1: number;
  }

  export interface FlameTooltip<T> {
    (): void;
    show: (event: MouseEvent, node: FlameNode<T>) => void;
    hide: () => void;
  }

  export interface FlameGraph<T> {
    (selection: unknown): void;
    width(pixels: number): this;
    cellHeight(pixels: number): this;
    minFrameSize(pixels: number): this;
    inverted(rootOnTop: boolean): this;
    resetHeightOnZoom(reset: boolean): this;
    transitionDuration(ms: number): this;
    getName(name: (node: FlameNode<T>) => string): this;
    tooltip(tooltip: FlameTooltip<T>): this;
    setColorMapper(colour: (node: FlameNode<T>) => string): this;
    onClick(zoomed: (node: FlameNode<T>) => void): this;
    findById(id: number): FlameNode<T>;
    zoomTo(node: FlameNode<T>): void;
    resetZoom(): void;
    update(): void;
  }

  export default function flamegraph<T extends { value: number; children: T[] }>(): FlameGraph<T>;
}
