import { useState } from "react";
import { call } from "../api/client";
import type { SettingsView } from "../api/generated";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { FormDialog } from "../kit/FormDialog";
import { Field } from "../kit/fields";
import { isLocked } from "../settings/preferences";
import { Row } from "../settings/Row";
import { useDeviceStrings } from "./strings";

type Props = { view: SettingsView; mayNamePaths: boolean };

const FIELDS = ["lan_address", "tls_certificate", "tls_key"] as const;

/** Whose certificate devices see, and at which address. */
export function Https({ view, mayNamePaths }: Props) {
  const t = useDeviceStrings();
  const [editing, setEditing] = useState(false);
  const { lan_address, tls_certificate } = view.preferences;
  const open = FIELDS.filter(
    (name) => !isLocked(view, name) && (mayNamePaths || name === "lan_address"),
  );
  const hint = [tls_certificate ? t.ownCertificate : t.localAuthority, lan_address];
  return (
    <Row label="HTTPS" hint={hint.filter(Boolean).join(" · ")} locked={open.length === 0}>
      {open.length > 0 && <Button onClick={() => setEditing(true)}>{t.change}</Button>}
      {editing && <HttpsDialog view={view} fields={open} onClose={() => setEditing(false)} />}
    </Row>
  );
}

type DialogProps = { view: SettingsView; fields: Array<(typeof FIELDS)[number]>; onClose(): void };

/** A certificate and its key are tested, and saved, together. */
function HttpsDialog({ view, fields, onClose }: DialogProps) {
  const t = useDeviceStrings();
  const { common } = useStrings();
  const [typed, setTyped] = useState(view.preferences);
  const save = () =>
    call("settings.update", Object.fromEntries(fields.map((name) => [name, typed[name].trim()])));
  return (
    <FormDialog title="HTTPS" confirm={common.save} ready onSubmit={save} onClose={onClose}>
      <p>{t.httpsBody}</p>
      {fields.map((name) => (
        <Field
          key={name}
          {...t.fields[name]}
          value={typed[name]}
          onValue={(value) => setTyped({ ...typed, [name]: value })}
        />
      ))}
    </FormDialog>
  );
}
