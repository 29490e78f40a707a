// What `state.py` adds to the report's data, and the editor's own shapes.

interface Editing {
  version: number;
  /** The last edits are applied, but what follows from them is not yet worked out. */
  isPreview: boolean;
  /** Whether the course has its findings yet. */
  isAudited: boolean;
  file: string;
  lines: { number: number; text: string; isStatement: boolean; warnings: string[] }[];
  /** Why the course is no longer that of the files, or nothing. */
  problem: string;
  undo: PastEdit | null;
  redo: PastEdit | null;
  /** For each place in the order, the concepts whose roles the user has set there. */
  corrected: string[][];
  preferred: string[];
  definitions: [string, string][];
  doubts: Doubt[];
  formats: string[];
}

interface PastEdit {
  number: number;
  summary: string;
}

interface Doubt {
  page: string;
  concept: string;
  stake: string;
}

interface EditRequest {
  route: string;
  body: object;
  summary: string;
}

/** A page or a topic, named so that it outlasts a redraw. A topic's id is that of its first page. */
interface Movable {
  isTopic: boolean;
  id: string;
  name: string;
}

interface Drop {
  row: Element;
  side: "before" | "after";
  other: Movable;
}
