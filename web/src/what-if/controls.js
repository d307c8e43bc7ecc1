// The what-if form.
import { button, card, fill, h, percent } from "../dom.js";
import { largestWorkgroup, mostOfOneKind } from "./lookup.js";
import { readValue, searchTargets, targetFault, targetsCalled } from "./values.js";

/**
 * @typedef {import("./scenario.js").Scenario} Scenario
 * @typedef {import("./scenario.js").Settings} Settings
 * @typedef {import("./values.js").Fault} Fault
 * @typedef {(changes: Partial<Settings>) => void} Change
 * @typedef {{max: number, step?: number} | null} Range Null where the target lacks the resource.
 *
 * @typedef {object} Actions
 * @property {Change} change
 * @property {(key: keyof Settings, fault: Fault) => void} refuse
 * @property {() => void} reset
 *
 * @typedef {object} Control
 * @property {keyof Settings} key
 * @property {HTMLElement} element
 * @property {(scenario: Scenario, fault?: Fault) => void} show
 */

/** @param {string} key */
const messageFor = (key) => h("p", { class: "fault bad", id: `${key}-fault` });

/**
 * A number with a slider. The number may go past the slider's end: "too many" is an answer.
 * @param {"vgprs" | "agprs" | "sgprs" | "lds" | "wg"} key
 * @param {string} label
 * @param {(machine: Scenario["machine"]) => Range} rangeOf
 * @param {Actions} actions
 * @returns {Control}
 */
function countControl(key, label, rangeOf, { change, refuse }) {
  const isRequired = key === "wg";
  const message = messageFor(key);
  const field = h("input", {
    type: "text",
    id: key,
    autocomplete: "off",
    "aria-describedby": message.id,
    oninput() {
      const read = readValue(key, field.value);
      if ("value" in read) change({ [key]: read.value });
      else refuse(key, read);
    },
  });
  const slider = h("input", {
    type: "range",
    "aria-label": `${label}, slider`,
    oninput: () => change({ [key]: slider.valueAsNumber }),
  });
  const leaveOut = button("Leave it out", () => {
    change({ [key]: null });
    field.focus();
  });
  const parts = [h("label", { for: key }, label), field, message, slider];
  const element = h("div", { class: "count", "data-count": key }, parts);
  return {
    key,
    element,
    show({ machine, settings }, fault) {
      const range = rangeOf(machine);
      element.hidden = range === null && !fault;
      field.ariaInvalid = `${fault !== undefined}`;
      field.placeholder = fault ? "" : "not given";
      fill(message, fault && [fault.message, !isRequired && leaveOut]);
      // Rewriting what is being typed would move the caret, and turn 32k into 32768.
      const typed = readValue(key, field.value);
      const isTyped = fault ? field.value === fault.text : Object(typed).value === settings[key];
      if (!isTyped) field.value = fault?.text ?? `${settings[key] ?? ""}`;
      if (range === null) return;
      const step = range.step ?? 1;
      const min = isRequired ? step : 0;
      Object.assign(slider, { min, max: range.max, step });
      slider.value = `${settings[key] ?? 0}`;
      slider.style.setProperty("--share", percent(slider.valueAsNumber - min, range.max - min));
    },
  };
}

/**
 * Two radio buttons, shown where the target offers both.
 * @param {"wave" | "cu_mode"} key
 * @param {string} label
 * @param {[value: number | boolean, text: string][]} choices
 * @param {Actions} actions
 * @returns {Control}
 */
function modeControl(key, label, choices, { change }) {
  const inputs = choices.map(([value]) =>
    h("input", { type: "radio", name: key, onchange: () => change({ [key]: value }) }),
  );
  const labels = choices.map(([, text], at) => h("label", {}, inputs[at], text));
  const message = messageFor(key);
  const element = h(
    "div",
    { class: "mode", role: "radiogroup", "aria-label": label },
    h("span", {}, label),
    h("div", { class: "segments" }, labels),
    message,
  );
  return {
    key,
    element,
    show({ machine, settings }, fault) {
      const offered = machine.architecture.units.map((unit) =>
        key === "wave" ? unit.wave_size : unit.cu_mode,
      );
      element.hidden = new Set(offered).size < 2 && !fault;
      fill(message, fault?.message);
      choices.forEach(([value], at) => (inputs[at].checked = !fault && value === settings[key]));
    },
  };
}

/**
 * A menu, and a field that narrows it and chooses the best match.
 * @param {Target[]} targets @param {Actions} actions @returns {Control}
 */
function targetControl(targets, { change, refuse }) {
  const message = messageFor("target");
  const select = h("select", { id: "target", onchange: () => change({ target: select.value }) });
  const search = h("input", {
    type: "search",
    placeholder: "Search: MI300X, Navi 31",
    "aria-label": "Search targets and products",
    "aria-describedby": message.id,
    oninput() {
      const text = search.value;
      const matches = searchTargets(targets, text);
      if (matches.length === 0 || targetsCalled(targets, text).length > 1)
        refuse("target", targetFault(matches, text));
      else change({ target: (matches.find(({ name }) => name === chosen) ?? matches[0]).name });
    },
  });
  let chosen = "";
  /** @param {Target} target */
  const optionOf = ({ name, products }) =>
    h("option", { value: name }, products.length ? `${name} · ${products.join(", ")}` : name);
  const label = h("label", { for: "target" }, "Target");
  return {
    key: "target",
    element: h("div", { class: "target" }, label, search, select, message),
    show({ target }, fault) {
      chosen = target.name;
      if (fault) search.value = fault.text;
      else if (!searchTargets(targets, search.value).includes(target)) search.value = "";
      const matches = searchTargets(targets, search.value);
      const offered = matches.length > 0 ? matches : targets;
      const options = offered.map(optionOf);
      if (options.map(({ text }) => text).join("") !== select.textContent) fill(select, options);
      select.value = fault ? "" : chosen;
      fill(message, fault?.message);
    },
  };
}

/** @param {Actions} actions @returns {Control} */
function paddingControl({ change }) {
  const box = h("input", { type: "checkbox", onchange: () => change({ padding: box.checked }) });
  return {
    key: "padding",
    element: h("label", { class: "check" }, box, "Keep the compiler's register padding"),
    show: ({ settings }) => void (box.checked = settings.padding),
  };
}

/** @param {Data} data @param {Scenario} original @param {Actions} actions */
export function whatIfForm(data, original, actions) {
  const isCalculator = data.command === "calc";
  /** @param {Scenario["machine"]} machine */
  const vectors = (machine) => ({ max: mostOfOneKind(machine) });
  /** @param {Scenario["machine"]} machine */
  const accumulators = (machine) => (machine.architecture.agprs ? vectors(machine) : null);
  /** @param {Scenario["machine"]} machine */
  const sizes = ({ unit }) => ({ max: largestWorkgroup(unit), step: unit.wave_size });
  const controls = [
    ...(isCalculator ? [targetControl(data.targets, actions)] : []),
    countControl("vgprs", "VGPRs", vectors, actions),
    countControl("agprs", "AGPRs", accumulators, actions),
    countControl("sgprs", "SGPRs", ({ unit }) => ({ max: unit.max_sgprs }), actions),
    countControl("lds", "LDS bytes", ({ unit }) => ({ max: unit.max_lds, step: 256 }), actions),
    countControl("wg", "Workgroup size", sizes, actions),
    modeControl("wave", "Wave size", [[32, "32"], [64, "64"]], actions),
    modeControl("cu_mode", "Mode", [[false, "WGP"], [true, "CU"]], actions),
    ...(original.isPadded ? [paddingControl(actions)] : []),
  ];
  const reset = button("Reset", actions.reset);
  const fields = controls.map((control) => control.element);
  return {
    element: card("controls", isCalculator ? "Kernel" : "What if", reset, fields),
    /** @param {Scenario} scenario @param {import("./link.js").Faults} faults */
    show(scenario, faults) {
      for (const control of controls) control.show(scenario, faults.get(control.key));
      // Not `disabled`, which would drop the keyboard's focus.
      reset.ariaDisabled = `${!scenario.isChanged && faults.size === 0}`;
    },
  };
}
