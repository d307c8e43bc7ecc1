// The what-if form.
import { card, h, percent } from "./dom.js";
import { largestWorkgroup, mostOfOneKind } from "./lookup.js";

/**
 * @typedef {import("./scenario.js").Scenario} Scenario
 * @typedef {import("./scenario.js").Settings} Settings
 * @typedef {(changes: Partial<Settings>) => void} Change
 * @typedef {{element: HTMLElement, show: (scenario: Scenario) => void}} Control
 * @typedef {{max: number, step?: number} | null} Range Null where the target lacks the resource.
 */

/**
 * A number with a slider. The number may go past the slider's end: "too many" is an answer.
 * @param {"vgprs" | "agprs" | "sgprs" | "lds" | "wg"} key
 * @param {string} label
 * @param {(machine: Scenario["machine"]) => Range} rangeOf
 * @param {Change} change
 * @returns {Control}
 */
function countControl(key, label, rangeOf, change) {
  const isRequired = key === "wg";
  const number = h("input", {
    type: "number",
    id: key,
    min: isRequired ? 1 : 0,
    max: 2 ** 20,
    required: isRequired,
    placeholder: isRequired ? null : "not given",
    oninput: () => {
      if (number.validity.valid) change({ [key]: number.value ? number.valueAsNumber : null });
    },
  });
  const slider = h("input", {
    type: "range",
    "aria-label": `${label}, slider`,
    oninput: () => change({ [key]: slider.valueAsNumber }),
  });
  const element = h(
    "div",
    { class: "count", "data-count": key },
    h("label", { for: key }, label),
    number,
    slider,
  );
  return {
    element,
    show({ machine, settings }) {
      const range = rangeOf(machine);
      element.hidden = range === null;
      if (range === null) return;
      const step = range.step ?? 1;
      Object.assign(slider, { min: isRequired ? step : 0, max: range.max, step });
      slider.value = `${settings[key] ?? 0}`;
      slider.style.setProperty("--share", percent(slider.valueAsNumber, range.max));
      // Rewriting what is being typed would move the caret.
      if (number.valueAsNumber !== settings[key]) number.value = `${settings[key] ?? ""}`;
    },
  };
}

/**
 * Two radio buttons, shown where the target offers both.
 * @param {"wave" | "cu_mode"} key
 * @param {string} label
 * @param {[value: number | boolean, text: string][]} choices
 * @param {Change} change
 * @returns {Control}
 */
function modeControl(key, label, choices, change) {
  const inputs = choices.map(([value]) =>
    h("input", { type: "radio", name: key, onchange: () => change({ [key]: value }) }),
  );
  const labels = choices.map(([, text], at) => h("label", {}, inputs[at], text));
  const element = h(
    "div",
    { class: "mode", role: "radiogroup", "aria-label": label },
    h("span", {}, label),
    h("div", { class: "segments" }, labels),
  );
  return {
    element,
    show({ machine, settings }) {
      const offered = machine.architecture.units.map((unit) =>
        key === "wave" ? unit.wave_size : unit.cu_mode,
      );
      element.hidden = new Set(offered).size < 2;
      choices.forEach(([value], at) => (inputs[at].checked = value === settings[key]));
    },
  };
}

/** @param {Target[]} targets @param {Change} change @returns {Control} */
function targetControl(targets, change) {
  const options = targets.map(({ name, products }) =>
    h("option", { value: name }, products.length ? `${name} · ${products.join(", ")}` : name),
  );
  const select = h("select", { id: "target" }, options);
  select.addEventListener("change", () => change({ target: select.value }));
  return {
    element: h("div", { class: "target" }, h("label", { for: "target" }, "Target"), select),
    show: ({ settings }) => void (select.value = settings.target),
  };
}

/** @param {Change} change @returns {Control} */
function paddingControl(change) {
  const box = h("input", { type: "checkbox", onchange: () => change({ padding: box.checked }) });
  return {
    element: h("label", { class: "check" }, box, "Keep the compiler's register padding"),
    show: ({ settings }) => void (box.checked = settings.padding),
  };
}

/**
 * @param {Data} data
 * @param {Scenario} original
 * @param {Change} change
 * @returns {Control}
 */
export function whatIfForm(data, original, change) {
  const isCalculator = data.command === "calc";
  /** @param {Scenario["machine"]} machine */
  const vectors = (machine) => ({ max: mostOfOneKind(machine) });
  /** @param {Scenario["machine"]} machine */
  const accumulators = (machine) => (machine.architecture.agprs ? vectors(machine) : null);
  /** @param {Scenario["machine"]} machine */
  const sizes = ({ unit }) => ({ max: largestWorkgroup(unit), step: unit.wave_size });
  const controls = [
    ...(isCalculator ? [targetControl(data.targets, change)] : []),
    countControl("vgprs", "VGPRs", vectors, change),
    countControl("agprs", "AGPRs", accumulators, change),
    countControl("sgprs", "SGPRs", ({ unit }) => ({ max: unit.max_sgprs }), change),
    countControl("lds", "LDS bytes", ({ unit }) => ({ max: unit.max_lds, step: 256 }), change),
    countControl("wg", "Workgroup size", sizes, change),
    modeControl("wave", "Wave size", [[32, "32"], [64, "64"]], change),
    modeControl("cu_mode", "Mode", [[false, "WGP"], [true, "CU"]], change),
    ...(original.isPadded ? [paddingControl(change)] : []),
  ];
  const reset = h("button", { type: "button", onclick: () => change(original.settings) }, "Reset");
  const fields = controls.map((control) => control.element);
  return {
    element: card("controls", isCalculator ? "Kernel" : "What if", reset, fields),
    show(scenario) {
      for (const control of controls) control.show(scenario);
      // Not `disabled`, which would drop the keyboard's focus.
      reset.ariaDisabled = `${!scenario.isChanged}`;
    },
  };
}
