import { useEffect, useState } from "react";
import { type DesktopOptions, shell } from "../../api/transport/desktop";
import { Switch } from "../../kit/fields";
import { report } from "../../kit/toasts";
import { Row, Section } from "../Row";
import { CommandLineRow } from "./CommandLineRow";
import { useDesktopStrings } from "./strings";
import { Updates } from "./Updates";

export function Desktop() {
  const t = useDesktopStrings();
  const [options, setOptions] = useState<DesktopOptions | null>(null);
  useEffect(() => void shell.options().then(setOptions, report), []);
  if (!options) return null;
  const option = (name: keyof DesktopOptions) => {
    const value = options[name];
    const set = (on: boolean) => shell.setOption(name, on).then(setOptions, report);
    return (
      value !== null && (
        <Row label={t.options[name]} hint={t.hints[name]}>
          <Switch label={t.options[name]} value={value} onValue={set} />
        </Row>
      )
    );
  };
  return (
    <Section title={t.title}>
      <div className="card">
        {option("close_to_tray")}
        {option("start_at_login")}
        {option("notifications")}
      </div>
      {options.look_for_updates !== null && <Updates>{option("look_for_updates")}</Updates>}
      <div className="card">
        <CommandLineRow />
      </div>
    </Section>
  );
}
