import type { Code, Fault } from "./generated";

/** A fault from the runtime, or the one it cannot report itself: that it does not answer. */
export type Failure = Omit<Fault, "code"> & { code: Code | "runtime_unreachable" };

export function failure(code: Failure["code"], detail: string | null = null): Failure {
  return { code, message: "", detail };
}

/** Whatever was thrown, as something that can be shown. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Error) return failure("internal", error.message);
  if (typeof error === "object" && error !== null && "code" in error && "message" in error) {
    return error as Failure;
  }
  return failure("internal", String(error));
}
