import { toFailure } from "./failure";
import type { Commands } from "./generated";
import { transport } from "./transport";

export type Command = keyof Commands;
export type Input<C extends Command> = Commands[C]["input"];
export type Output<C extends Command> = Commands[C]["output"];

/** Runs a command of the runtime's table. Rejects with a `Failure`. */
export async function call<C extends Command>(command: C, input: Input<C>): Promise<Output<C>> {
  try {
    return (await transport.call(command, input)) as Output<C>;
  } catch (error) {
    throw toFailure(error);
  }
}
