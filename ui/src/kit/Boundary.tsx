import { Component, type ReactNode } from "react";
import { type Failure, toFailure } from "../api/failure";
import { useStrings } from "../i18n";
import { Button } from "./Button";
import { FailureNote } from "./Note";

export function ReloadButton() {
  return <Button onClick={() => location.reload()}>{useStrings().common.reload}</Button>;
}

/** Turns a fault in rendering into a message instead of a blank window. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: Failure }> {
  override state: { failure?: Failure } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: toFailure(error) };
  }

  override render() {
    if (!this.state.failure) return this.props.children;
    return <FailureNote failure={this.state.failure} action={<ReloadButton />} />;
  }
}
