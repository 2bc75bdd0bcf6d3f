import { useEffect, useState } from "react";
import { useStrings } from "../i18n";
import { copyText } from "../lib/clipboard";
import { Button, IconButton } from "./Button";
import { report } from "./toasts";

type Props = { label: string; text: string | (() => Promise<string>); showLabel?: boolean };

export function CopyButton({ label, text, showLabel }: Props) {
  const t = useStrings();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(setCopied, 1500, false);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    await copyText(typeof text === "string" ? text : text());
    setCopied(true);
  }

  const name = copied ? t.common.copied : label;
  const props = { icon: copied ? "check" : "copy", onClick: () => copy().catch(report) } as const;
  return showLabel ? <Button {...props}>{name}</Button> : <IconButton {...props} label={name} />;
}
