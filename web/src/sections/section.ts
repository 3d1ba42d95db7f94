import type { Report } from "../data";
import type { Child } from "../dom";

export interface Section {
  id: string;
  title: string;
  /** Returns nothing if the section does not apply to this report. */
  build: (report: Report) => Child[] | undefined;
}
