import { useEffect, useState } from "react";
import { type CommandLine, shell } from "../../api/transport/desktop";
import { CopyButton } from "../../kit/CopyButton";
import { report } from "../../kit/toasts";
import { Row } from "../Row";
import { useDesktopStrings } from "./strings";

export function CommandLineRow() {
  const t = useDesktopStrings();
  const [found, setFound] = useState<CommandLine | null>(null);
  useEffect(() => void shell.findCommandLine().then(setFound, report), []);
  if (!found) return <Row label={t.commandLine} hint={t.checking} />;
  const { on_path: program, bundled } = found;
  if (program?.is_current) return <Row label={t.commandLine} hint={t.inTerminal} />;
  const wrong = program?.version ? t.otherVersion(program.version) : t.broken;
  const hint = (
    <>
      {program ? wrong : t.notOnPath}
      {bundled && (
        <>
          <br />
          {t.bundled} <code>{bundled}</code>
        </>
      )}
    </>
  );
  return (
    <Row label={t.commandLine} hint={hint}>
      {bundled && <CopyButton label={t.copyPath} text={bundled} />}
    </Row>
  );
}
