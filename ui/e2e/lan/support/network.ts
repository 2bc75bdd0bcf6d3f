import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { networkInterfaces } from "node:os";

export const COMPUTER = "192.168.77.1";
const PHONE = "192.168.77.2";

/** Debian keeps `ip` and `nginx` off an ordinary user's PATH. */
export const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

export const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { env, stdio: "pipe" });

const ip = (line: string) => run("ip", ...line.split(" "));

/** A cable between this namespace, which is the computer's, and a new one for the phone. */
export class Network {
  private constructor(private readonly holder: ChildProcess) {}

  static async start() {
    if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
      throw new Error("These tests change the network. Start them with `npm run e2e:lan`.");
    }
    const holder = spawn("unshare", ["--net", "sh", "-c", "echo ready && exec cat"], { env });
    await once(holder.stdout, "data");
    const network = new Network(holder);
    ip("link set lo up");
    ip(`link add name computer type veth peer name phone netns ${holder.pid}`);
    for (const line of [
      "link set lo up",
      `address add ${PHONE}/24 dev phone`,
      // An IPv6 address would arrive a second or two later, and Chromium drops its requests then.
      "link set phone addrgenmode none",
      "link set phone up",
    ]) {
      run("nsenter", network.phoneSide, "ip", ...line.split(" "));
    }
    ip("link set computer up");
    network.moveComputer(COMPUTER);
    return network;
  }

  /** For `nsenter`. */
  get phoneSide() {
    return `--net=/proc/${this.holder.pid}/ns/net`;
  }

  /** With no address the phone's packets vanish, as when it has left the house. */
  moveComputer(address: string | null) {
    ip("address flush dev computer");
    if (address) ip(`address add ${address}/24 dev computer`);
  }

  async stop() {
    ip("link delete computer");
    this.holder.kill();
    await once(this.holder, "close");
  }
}
