import { useState } from "react";
import type { SettingsView } from "../api/generated";
import { useQuery } from "../api/query";
import { MeaningState } from "../documents/MeaningState";
import { useDocumentStrings } from "../documents/strings";
import { Segmented } from "../kit/fields";
import { isLocked, update } from "./preferences";
import { Row, Section } from "./Row";
import { SavedInput } from "./SavedInput";

export function Meaning({ view }: { view: SettingsView }) {
  const t = useDocumentStrings().meaning;
  const model = view.preferences.embedding_model;
  const mayNamePaths = useQuery("app.status", {}).data?.can.name_paths;
  const locked = isLocked(view, "embedding_model");
  const stored = model === "" ? "automatic" : model === "off" ? "off" : "named";
  // Nothing is saved for another model until it has a name.
  const [naming, setNaming] = useState(false);
  const choice = naming ? "named" : stored;
  return (
    <Section title={t.title} hint={t.intro}>
      <div className="card">
        <Row label={t.model} hint={t.modelHint} locked={locked}>
          <Segmented
            label={t.model}
            options={t.choices}
            value={choice}
            disabled={locked}
            onValue={(next) => {
              setNaming(next === "named");
              if (next !== "named") void update({ embedding_model: next === "off" ? "off" : "" });
            }}
          />
        </Row>
        {choice === "named" && (
          <Row label={t.name} hint={mayNamePaths ? t.nameHint : t.hubNameHint}>
            <SavedInput
              label={t.name}
              required
              spellCheck={false}
              stored={stored === "named" ? model : ""}
              disabled={locked}
              onSave={(typed) => update({ embedding_model: typed })}
            />
          </Row>
        )}
        <div className="setting">
          <MeaningState />
        </div>
      </div>
    </Section>
  );
}
