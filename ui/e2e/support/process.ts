import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const BIN_DIR = process.env.BALEEN_BIN_DIR ?? join(import.meta.dirname, "../../../target/debug");

export type Server = { url: URL; stop(signal?: NodeJS.Signals): Promise<void> };

/** Starts one of the project's binaries and waits for the address that it prints. */
export async function startServer(
  name: string,
  args: string[],
  env: NodeJS.ProcessEnv,
): Promise<Server> {
  const path = join(BIN_DIR, process.platform === "win32" ? `${name}.exe` : name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Build it, or set BALEEN_BIN_DIR.`);
  const child = spawn(path, args, { env });
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  for await (const line of createInterface(child.stdout)) {
    const address = /http:\/\/127\.0\.0\.1:\S+/.exec(line)?.[0];
    if (!address) continue;
    return {
      url: new URL(address),
      async stop(signal = "SIGTERM") {
        child.kill(signal);
        child.stdout.resume();
        await closed;
      },
    };
  }
  await closed;
  throw new Error(`${name} ended before it printed its address: ${errors}`);
}
