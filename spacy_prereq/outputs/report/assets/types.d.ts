// The shapes of the page's data, for the type checker. `contents.py` writes them, and `load` fills in the references.

type Role = "outcome" | "prerequisite" | "mention";

interface Quote {
  page: Page;
  line: number;
  text: string;
}

/** One concept on one page. */
interface Use extends Quote {
  name: string;
  role: Role;
  /** The chance that the page teaches it. */
  score: number;
  count: number;
  main: boolean;
  defined: boolean;
}

/** Other pages are named by their places in the reading order. */
interface Page {
  id: string;
  title: string;
  place: number;
  topic: number;
  parent: Group;
  kind: "lesson" | "overview" | "reference" | "exercise" | "other";
  source: string;
  link: string | null;
  unit: string;
  seconds: number;
  placedBy: string;
  confidence: number | null;
  anywhere: boolean;
  leftOut: boolean;
  alternatives: number[];
  /** The alternative that the course takes in its place. */
  standIn: number | null;
  words: number;
  wordIndex: string;
  headings: string[];
  sentences: string[];
  concepts: Use[];
  /** Whoever knows all of these has no need of the page. */
  subjects: string[];
  /** The earlier pages that a path to it takes, each with the concepts that it is read for. */
  needs: [number, string[]][];
  before: Edge[];
  after: Edge[];
}

interface Topic {
  name: string;
  start: number;
  end: number;
}

/** A stretch of the order that is drawn as one graph. A link has two places in `parts`, and its main concept. */
interface Group extends Topic {
  index: number;
  parent?: Group;
  parts: (Page | Group)[];
  links: [number, number, string][];
}

interface Edge {
  source: number;
  target: number;
  weight: number;
  concepts: string[];
}

/** The concept `target` needs the concept `source`. */
interface ConceptEdge extends Quote {
  source: string;
  target: string;
  weight: number;
}

interface Finding {
  rule: string;
  page: string;
  line: number;
  sentence: string;
  message: string;
  advice: string;
  /** What dismisses it, if the page's format has comments. */
  comment: string;
  concepts: string[];
  definition: { page: string } | null;
}

interface Omission {
  page: number;
  cause: string;
  coveredBy: number[];
  uncovered: string[];
}

interface Plan {
  goals: string[];
  minutes: number | null;
  steps: number[];
  omissions: Omission[];
  /** The goals for which there is no time. */
  unreached: string[];
  /** Why no plan could be made, or nothing. */
  problem: string;
}

interface Vocabulary {
  /** Only of the words that differ from theirs. */
  lemmas: [string, string][];
  /** Patterns, with their replacements. */
  rewrites: [string, string][];
  possessive: string;
  listSeparator: string;
  functionWords: string[];
  askingWords: string[];
}

interface CourseData {
  title: string;
  plan: Plan;
  vocabulary: Vocabulary;
  searchWeights: Record<string, number>;
  rules: Record<string, string>;
  findings: Finding[];
  moves: { page: string; side: "before" | "after"; anchor: string; message: string }[];
  skipped: [string, string][];
  warnings: [string, string][];
}

/** What a search finds: a concept, or a page, perhaps by one of its headings. */
interface Found {
  name?: string;
  page?: Page;
  heading?: string;
  /** What was typed, if it means several goals at once. */
  phrase?: string;
}

interface Goal {
  page: Page;
  name?: string;
  heading?: string;
}

interface Learner {
  /** From the pages that were read. `known` has these too. */
  learnt: Set<string>;
  known: Set<string>;
  read: Set<Page>;
}

interface Step {
  page: Page;
  isGoal: boolean;
  concepts: Set<string>;
  users: Set<Page>;
}

interface Cell {
  row: number;
  column: number;
}

/** Between the boxes at two places of a drawing. */
interface Arrow {
  source: number;
  target: number;
  line: Element;
  label?: HTMLElement;
}

interface View {
  title: string;
  /** Called once for each set of data. */
  build?: () => void;
  /** Called whenever the state changes. */
  show?: () => void;
  count?: () => number;
  tab?: HTMLElement;
  built?: boolean;
}

/** What stands beside each thing that can be corrected. Each gives what `h` takes as children. */
interface Correcting {
  /** In a page's details, below its actions. */
  page: (page: Page) => unknown;
  /** Below the evidence for one concept of one page. */
  use: (use: Use) => unknown;
  /** In a concept's details, below its actions. */
  concept: (name: string) => unknown;
  /** Below an entry of the glossary. */
  definition: (name: string) => unknown;
  /** Below the evidence that one concept needs another. */
  need: (edge: ConceptEdge) => unknown;
  /** In a group's details. The group may be a topic, or a stretch of topics or of one. */
  group: (group: Group) => unknown;
  /** Last in the `li` of a page or a group in the reading order. */
  row: (part: Page | Group) => unknown;
  /** Below pages of which a learner needs only one. */
  alternatives: (pages: Page[]) => unknown;
  /** At the top of the plan. */
  plan: () => unknown;
}

/** The element that `h` makes of a selector such as "input.wide". */
type ElementOf<S extends string> = (S extends `${infer Tag}.${string}` ? Tag : S) extends infer Name
  ? Name extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Name]
    : HTMLElement
  : never;
