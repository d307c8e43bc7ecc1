// Opens pages in Chromium, and fails on any console message, exception or network request.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** The browser is $CHROMIUM, or `chromium` on the path. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Calls `use` with the page once it is drawn. `options` are those of Playwright's `newPage`. */
export async function visit(browser, file, use, { fragment = "", ...options } = {}) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(file).href;
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) && !request.url().startsWith("blob:"))
      complaints.push(`request for ${request.url()}`);
  });
  try {
    await page.goto(url + fragment);
    await page.waitForSelector("h1, [role=alert]", { state: "attached" });
    return await use(page);
  } finally {
    await page.close();
    assert.deepEqual(complaints, []);
  }
}
