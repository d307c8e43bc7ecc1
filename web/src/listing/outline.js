// What a kernel without a listing has in its place.
import { card, h } from "../dom.js";
import { quoted } from "../words.js";
import { curvePlot } from "./curve.js";
import { curveOfOutline } from "./curves.js";

const launchOptions = "--wg --wave --dynamic-lds --trace --config --no-config --llvm".split(" ");

const leftOut = "To stay small, this page has no listing of this kernel. This makes one:";
const impossible =
  "A listing needs a file that can be read again, which a pipe or a sweep's build is not, and " +
  "a kernel of at most 800,000 instructions.";

/** @param {Data} data @param {Kernel} kernel */
function listingCommand({ command, origin }, { file, name, target }) {
  /** @param {string[]} names */
  const given = (names) => origin.options.filter(([option]) => names.includes(option));
  // What the user's compiler built for the advice is in no file.
  const builds = given(["--build", "--"]);
  const start = builds.length > 0
    ? ["advise", ...origin.inputs]
    : [command === "cycles" ? command : "explain", `${file}`];
  const words = [
    ["gfxocc", ...start, "-k", `^${(name ?? "").replace(/[^\w]/g, "\\$&")}$`],
    target ? ["-t", target] : [],
    ...given(launchOptions),
    ["-o", "kernel.html"],
    ...builds,
  ];
  return h("code", { class: "command" }, words.flat().map(quoted).join(" "));
}

/** @param {Data} data @param {Kernel} kernel @param {Details} details */
export function outlineCard(data, kernel, { is_left_out, outline }) {
  if (!outline && !is_left_out && data.rows_read_again !== undefined) return null;
  return card(
    "listing",
    "Listing",
    h("p", { class: "hint" }, is_left_out ? leftOut : impossible),
    is_left_out && listingCommand(data, kernel),
    outline && curvePlot(curveOfOutline(outline)).element,
  );
}
