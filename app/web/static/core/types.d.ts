// What the server sends, and the page's state.

type Box = [number, number, number, number];
type Facets = Record<string, [string, number][]>;
type Section = [month: string | null, photos: number];
type Child = Node | string | false | null | undefined | 0 | Child[];
type Attributes = Record<string, unknown>;

interface Search {
  q: string;
  truth: string;
  sort: string;
}

/** The address. `at` is the photo at the top of the grid, a dot, and the pixels scrolled past it. */
interface Route extends Search {
  view: string;
  at: string;
  photo: string;
  why: string;
  concept: string;
  review: string;
}

interface Tile {
  id: string;
  name: string;
  truth: number;
  taken: string | null;
  at: number | null;
  width: number;
  height: number;
}

interface Overview {
  revision: string;
  whole: boolean;
  sections: Section[];
  tiles: Tile[];
  at: number | null;
  reading: string;
  parts: string[];
  notes: string[];
  empty: boolean;
}

interface Count {
  photos: number;
  more: boolean;
}

interface ConceptSummary {
  name: string;
  kind: string;
  synonyms: string[];
  parents: string[];
  origin: string;
  photos: number;
  query: string | null;
}

/** A way to write a name, and its `folded` form. */
interface Spelling {
  text: string;
  folded: string;
}

interface Word {
  name: string;
  photos: number;
  spellings: Spelling[];
}

interface Concept extends ConceptSummary, Word {
  children: Concept[];
}

/** One of the user's own words, and the `key` of the filter that finds it. */
interface OwnWord extends Word {
  key: string;
}

interface Vocabulary {
  concepts: Map<string, Concept>;
  own: OwnWord[];
  filters: string[];
}

/** Choosing it puts `text` before the cursor. A `whole` one also submits. */
interface Suggestion {
  label: string;
  hint: string;
  text: string;
  whole?: boolean;
}

interface Photo {
  id: string;
  path: string;
  paths: string[];
  width: number;
  height: number;
  taken: string | null;
  missing: boolean;
  confirmed: string[];
  rejected: string[];
  objects: { concept: string; truth: number; box: Box }[];
  keywords: string[];
  people: string[];
  title: string | null;
  lens: string | null;
  caption: string | null;
  location: string | null;
  camera: string | null;
  rating: number | null;
  type: string;
  duration: number | null;
}

interface Step {
  relation: string;
  output: string;
  region: number | null;
  box: Box | null;
}

interface Explained {
  concept: string;
  truth: number;
  sentence: string;
  parts: { query: string; truth: number }[];
  steps: Step[];
  missing: string[];
  stale: boolean;
}

interface Changed {
  id: string;
  action: string;
  concept: string | null;
  added: number;
  changed: number;
  removed: number;
  photos: number;
  gained: string[];
  lost: string[];
}

/** A change that was made in this page. */
interface Change extends Changed {
  text: string;
  undone: boolean;
}

interface Notice {
  text: string;
  failed?: boolean;
  change?: Change;
  redo?: boolean;
}

interface Activity {
  task: string;
  done: number;
  total: number | null;
}

interface Run {
  paths: string[];
  state: "running" | "stopping" | "stopped" | "done" | "failed";
  activity: Activity | null;
  error: string;
  added: number;
  unchanged: number;
  unread: number;
  skipped: [path: string, reason: string][];
}

interface State {
  route: Route;
  /** Rises when the library has changed, so that every view reads it again. */
  version: number;
  /** Why reading failed, while it is being tried again. */
  fault: string;
  /** How many things the user is waiting for. */
  waiting: number;
  activity: Activity[];
  run: Run | null;
  listing: import("../results/listing.js").Listing | null;
  /** Why the query was refused. */
  refusal: string;
  vocabulary: Vocabulary;
  selected: ReadonlySet<string>;
  changes: Change[];
  notice: Notice | null;
}
