// What src/render/html writes. Null is unknown unless a comment says otherwise.

declare const Chart: typeof import("chart.js").Chart;

/** Each distinct value once, and each row's index among them; no `rows` if there is one value. */
interface Column<Value> {
  values: Value[];
  rows?: number[];
}
type Frame<Row> = { [Key in keyof Row]: Column<Row[Key]> };

type Count = number | null;
type Shown = [text: string, tone: string];

interface Table {
  length: number;
  headings: { text: string; fit: "left" | "right" | "name" }[];
  cells: Record<number, Column<Shown>>;
}

/** The values that the page reads, under their paths in the JSON format. */
interface Kernel {
  name: string | null;
  demangled: string | null;
  file: string | null;
  member: string | null;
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
  notes: { code: string; text: string }[];
  advice: string[] | null;
  /** A string says why it was left out. */
  pressure: Pressure | string | null;
}

interface Place {
  at: string;
  text: string;
}

interface Pressure {
  instructions: number;
  is_mir: boolean;
  peak: number;
  budget?: number;
  facts: { label: string; text: string }[];
  curve: Record<"address" | "line" | "total_vgprs" | "sgprs" | "loop_depth", number[]> & {
    spills: boolean[];
  };
  lines: (Place & { total_vgprs: number; over_budget: boolean })[];
  live_from: (Place & { registers: number })[];
  spills: (Place & { kind: string; loop_depth: number; stores: number; loads: number })[];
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
  command: "scan" | "explain" | "pressure" | "calc" | "diff" | "sweep";
  config: string;
  /** Each limiter's label. */
  limiters: Record<string, string>;
  table: Table;
  kernels: Frame<Kernel>;
  before?: Frame<Kernel>;
  summaries: Summary[];
  variants: { label: string; best: boolean; waves: Count; spills: Count }[];
  asides: (Table & { title: string; is_problem: boolean })[];
  targets: Target[];
  architectures: Architecture[];
}
