import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** In ms. It is only there to end a test that hangs, so a busy machine must not reach it. */
export const PATIENCE = 180_000;

export function onPath(program) {
  const found = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
  if (!found) throw new Error(`${program} is not on PATH`);
  return found;
}

/** Opens a page in the Chromium on PATH. Console errors and exceptions go into `problems`. */
export async function openPage(options = {}) {
  const executablePath = onPath("chromium");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  const browser = await chromium.launch({ executablePath, args, timeout: PATIENCE });
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  return { browser, page, problems };
}
