// What src/render/html writes. Null is unknown unless a comment says otherwise.

/**
 * Each distinct value once, and each row's index among them. There are no `rows` if all have one
 * value, or each has its own.
 */
interface Column<Value> {
  values: Value[];
  rows?: number[];
}
type Frame<Row> = { [Key in keyof Row]: Column<Row[Key]> };

type Count = number | null;
type Shown = [text: string, tone: string];

interface Heading {
  text: string;
  fit?: "left" | "right" | "name";
}

interface Table {
  length: number;
  headings: Heading[];
  cells: Record<number, Column<Shown>>;
}

/** The values that the page reads, under their paths in the JSON format. */
interface Kernel {
  name: string | null;
  demangled: string | null;
  file: string | null;
  member: string | null;
  variant: string | null;
  target: string | null;
  wave_size: Count;
  cu_mode: boolean | null;
  trap_handler: false | null;
  vgprs: Count;
  agprs: Count;
  total_vgprs: Count;
  sgprs: Count;
  all_lds_bytes: Count;
  dynamic_lds_bytes: Count;
  scratch_bytes: Count;
  vgpr_spills: Count;
  sgpr_spills: Count;
  workgroup_size: number;
  workgroup_size_from: string;
  max_workgroup_size: Count;
  "occupancy.waves_per_simd": Count;
  "occupancy.max_waves_per_simd": Count;
  "occupancy.limited_by": string[] | null;
  "occupancy.cooperative_grid": Count;
  "compiler.llvm": number;
  "compiler.waves": Count;
  "what_if.target": string | null;
  "what_if.padded_vgprs": Count;
  "what_if.padded_sgprs": Count;
  notes: Note[];
  advice: Advice[];
  /** What a lack of advice means, and how much of it is ignored. */
  remarks: string[];
  /** What was not judged. */
  gaps: string[];
  has_default_bound: boolean;
}

interface Note {
  code: string;
  text: string;
}

/** Every `at` is "file:line", or empty. */
interface Advice {
  code: string;
  basis: string;
  at: string;
  address: Count;
  finding: string;
  remedy: string;
  edit: string;
  outcome: string;
  evidence: string[];
  saves: string;
  /** Such as "58%"; empty if it is small or unknown. */
  share: string;
  is_minor: boolean;
  is_measured: boolean;
}

/** A part of the terminal's report. prose.js describes what its texts may hold. */
type Block =
  | { kind: "section"; text: string }
  | { kind: "paragraph"; text: Shown }
  | { kind: "bullets"; items: string[] }
  | { kind: "picture"; lines: string[] }
  | { kind: "bars"; rows: [label: string, percent: number, figure: string][] }
  | { kind: "facts"; rows: [label: string, value: Shown][] }
  | { kind: "table"; headings: Heading[]; rows: Shown[][] };

/** Other instructions are rows. Sets of registers are written as "v[0:3] s7 vcc_lo". */
interface Instruction {
  address: number;
  text: string;
  at: string;
  total_vgprs: number;
  vgprs: number;
  agprs: number;
  sgprs: number;
  loop_depth: number;
  spill: string | null;
  /** The innermost of the listing's `calls` and `loops`. */
  call: Count;
  loop: Count;
  reads: string;
  writes: string;
  keeps_old_value: boolean;
  /** Those that are live before it or before the row above, but not before both. */
  live_changes: string;
  target: Count;
  /** Null within a block. */
  successors: number[] | null;
}

interface Loop {
  parent: Count;
  depth: number;
  main: boolean;
  /** Its line, or else its address. */
  at: string;
  row: number;
  figures: [words: string, figure: string][];
}

interface BankMap {
  title: string;
  banks: number;
  banks_per_lane: number;
  ways: number;
  cycles: number;
  ideal_cycles: number;
  is_misaligned: boolean;
  lanes: Record<"lane" | "group" | "address" | "bank" | "turns", number>[];
}

interface Access {
  address: number;
  at: string;
  mnemonic: string;
  text: string;
  /** For the margin; empty unless it costs more than it must, which is `excess` times as much. */
  mark: string;
  excess: number;
  /** Today's first. */
  banks?: BankMap[];
  is_worst?: boolean;
}

/** An instruction of the kernel or of a callee. */
interface Site {
  address: number;
  at: string;
}

/** A function that is not inlined. `rows` are the calls that lead to it. */
interface Callee {
  name: string;
  first: number;
  last: number;
  rows: number[];
  /** Its spill instructions, by kind. */
  spills: Record<string, number>;
}

interface Wait extends Site {
  share: number;
  /** What it waits for longest, in words. */
  counter: string;
  loads: (Site & { trips_ahead: number })[];
  stores: Wait["loads"];
}

/** One trip through the hot code. Every share is of that trip, from 0 to 1. */
interface Trip {
  basis: "estimated" | "measured";
  is_loop: boolean;
  /** In cycles; null for PC samples. */
  per_trip: Count;
  length: number;
  instructions: Frame<Site & { share: number; waiting: number }>;
  /** Here a wait counts for the lines of its loads. */
  lines: { at: string; share: number }[];
  /** The dearest first. */
  waits: Wait[];
}

interface Listing {
  length: number;
  is_mir: boolean;
  budget: Count;
  peak: { row: number; total_vgprs: number };
  instructions: Frame<Instruction>;
  loops: Loop[];
  calls: { parent: Count; function: string; at: string }[];
  source: { file: string; first: number; lines: string[] }[];
  /** The page was made without source. */
  is_source_left_out: boolean;
  /** Not quoted, since they changed after the build. */
  changed_files: string[];
  accesses: Access[];
  callees: Callee[];
  trip?: Trip;
  /** In a diff. */
  old_total_vgprs?: number[];
  changed_lines?: string[];
}

/** The curve of a kernel without a listing. `at` may be an address. */
interface Outline {
  length: number;
  budget: Count;
  points: Record<"total_vgprs" | "sgprs" | "loop_depth", number[]> & { at: string[] };
  spills: { point: number; at: string; kind: string }[];
}

/** What was read from a kernel's code. Its advice and notes take the place of the kernel's own. */
interface Details {
  listing?: Listing;
  outline?: Outline;
  /** Whether its listing was dropped for the size of the page. */
  is_left_out?: boolean;
  advice?: Advice[];
  remarks?: string[];
  gaps?: string[];
  notes?: Note[];
  pressure?: Block[];
  memory?: Block[];
  cycles?: Block[];
  change?: Block[];
}

/** A step function. A null value is "no limit" or "none"; past the last step nothing fits. */
type Steps = [largestArgument: number, value: number | null][];

interface Level {
  waves_per_simd: number;
  total_vgprs: number;
  sgprs: Count;
  lds_bytes: number;
}

/** The workgroups that each resource alone allows, for sizes up to `size`. */
interface Shape {
  size: number;
  waves: number;
  wave_slots: number;
  barriers: Count;
  vgprs: Steps;
  sgprs: Steps;
  padded_sgprs: Steps;
  /** Index N is the level of N + 1 workgroups, with the most of each resource that reaches it. */
  levels: Level[];
}

interface Unit {
  name: string;
  wave_size: number;
  cu_mode: boolean;
  trap_handler: boolean;
  simds: number;
  wave_slots: number;
  vgpr_file: number;
  max_vgprs: number;
  sgpr_file: number;
  max_sgprs: number;
  trap_sgprs: number;
  lds_pool: number;
  max_lds: number;
  lds: Steps;
  allocated: Record<"vgprs" | "sgprs" | "lds_bytes", Steps>;
  shapes: Shape[];
}

interface Architecture {
  agprs?: { unified: boolean; totals: number[][] };
  units: Unit[];
}

interface Target {
  name: string;
  architecture: number;
  products: string[];
  /** Of dies, families and further cards. Several targets may share one. */
  other_names: string[];
  /** The most scratch bytes of a lane, by wave size. */
  max_scratch: Record<number, number>;
  caveats: string[];
}

interface Summary {
  target: string;
  kernels: number;
  spilling: number;
  cannot_launch: number;
  median_waves: Count;
  wave_slots: number;
  limited_by: Record<string, number>;
}

interface Data {
  version: string;
  command:
    | "scan" | "explain" | "pressure" | "memory" | "cycles" | "advise"
    | "calc" | "diff" | "check" | "sweep";
  title: string;
  /** `found` counts the kernels before the options that only arrange them; 0 if it is unknown. */
  origin: { inputs: string[]; options: string[][]; found: number };
  config: string;
  notes: string[];
  default_bound_note: string;
  /** Worst first. */
  verdicts: string[];
  /** Each limiter's label. */
  limiters: Record<string, string>;
  table: Table;
  kernels: Frame<Kernel>;
  before?: Frame<Kernel>;
  summaries: Summary[];
  families?: Table & { of_kernel: Frame<{ index: Count }> };
  /** In a sweep, by row; equal for those that are ranked together. */
  groups: number[];
  /** How to read the table. */
  caveats: Block[];
  /** The explanation of each code of advice. */
  rules: Record<string, Block[]>;
  /** Of the first rows. */
  details: Details[];
  /** So many were read for a listing; absent if none can be. */
  rows_read_again?: number;
  asides: (Table & { title: string; is_problem: boolean })[];
  targets: Target[];
  architectures: Architecture[];
}
