import assert from "node:assert/strict";
import { after, test } from "node:test";

import { browserNames, launch, Reader } from "./browser.js";

const sessions = new Map();
after(() => Promise.all([...sessions.values()].map(({ browser }) => browser.close())));

/** A test for each browser, which is given a `Reader`. */
export function inBrowsers(title, use) {
  for (const name of browserNames)
    test(`${title} (${name})`, async () => {
      if (!sessions.has(name)) {
        const browser = await launch(name);
        sessions.set(name, { browser, reader: await Reader.open(browser) });
      }
      const { reader } = sessions.get(name);
      reader.complaints.length = 0;
      await use(reader);
      assert.deepEqual(reader.complaints, []);
    });
}

export const numbersIn = (text) => text?.match(/\d+(\.\d+)?/g)?.map(Number) ?? [];
export const hex = (address) => `0x${address.toString(16)}`;
export const placeOf = ({ file, line }) => `${file}:${line}`;

/** Scrolls through a pane and gives each of its items. Runs in the page. */
export async function readPane([pane]) {
  const items = [];
  for (let top = 0; top < pane.scrollHeight; top += pane.clientHeight) {
    pane.scrollTop = top;
    pane.dispatchEvent(new Event("scroll"));
    for (const item of pane.querySelectorAll(".item")) {
      const [text, live, cost, mark] = ["code", ".live", ".cost", ".mark"].map(
        (part) => item.querySelector(part)?.textContent,
      );
      const depth = item.querySelectorAll(".bracket").length;
      items[item.dataset.index] = {
        ...item.dataset,
        text: text ?? item.textContent,
        live,
        cost,
        mark,
        depth,
      };
    }
  }
  return items;
}
