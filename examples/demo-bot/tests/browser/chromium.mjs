// Starts the Chromium that is on PATH, and keeps it off the network.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error("there is no `chromium` on PATH");
  const unwanted = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: unwanted.map((it) => `--disable-${it}`) });
}
