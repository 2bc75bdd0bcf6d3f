import { type ReactNode, useId, useState } from "react";
import type { Preset } from "../api/generated";
import { useQuery } from "../api/query";
import { Icon } from "../kit/Icon";
import { PresetForm } from "./PresetForm";
import { ServerForm } from "./ServerForm";
import { useSetupStrings } from "./strings";
import "./setup.css";

type Props = { presets: Preset[]; onDone?(): void; children?: ReactNode };

/** Asks for a known provider's key, or for any server's address. */
export function ConnectForm({ presets, ...rest }: Props) {
  const t = useSetupStrings();
  const paired = useQuery("app.status", {}).data?.paired;
  const group = useId();
  const [chosen, setChosen] = useState(() => presets.find(({ connected }) => !connected)?.name);
  const preset = presets.find(({ name }) => name === chosen);
  const choice = (name: string | undefined, title: string, connected = false) => (
    <label key={title}>
      <input
        className="choice-input"
        type="radio"
        name={group}
        checked={name === chosen}
        onChange={() => setChosen(name)}
      />
      <span>
        {connected && <Icon name="check" />}
        {title}
      </span>
    </label>
  );
  return (
    <div className="stack">
      <fieldset className="presets" aria-label={t.provider}>
        {presets.map(({ name, title, connected }) => choice(name, title, connected))}
        {!paired && choice(undefined, t.server)}
      </fieldset>
      {/* Each has a form of its own, so that one provider's key is never sent to another. */}
      {preset ? (
        <PresetForm key={preset.name} preset={preset} {...rest} />
      ) : (
        <ServerForm {...rest} />
      )}
    </div>
  );
}
