import { useState } from "react";
import { call } from "../api/client";
import type { ProviderView, SettingsView } from "../api/generated";
import { useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { ask } from "../kit/ask";
import { Button } from "../kit/Button";
import { Modal } from "../kit/Modal";
import { FailureNote } from "../kit/Note";
import { ModelPicker } from "../models/ModelPicker";
import { ConnectForm } from "../setup/ConnectForm";
import { isLocked, update } from "./preferences";
import { Row, Section } from "./Row";

export function Models({ view }: { view: SettingsView }) {
  const t = useStrings();
  const { data, failure } = useQuery("providers.list", {});
  const faults = useQuery("models.list", {}).data?.faults ?? [];
  const [adding, setAdding] = useState(false);
  const close = () => setAdding(false);
  const locked = isLocked(view, "default_model");
  return (
    <Section title={t.settings.models}>
      <div className="card">
        {data?.items.length ? (
          <Row label={t.settings.defaultModel} hint={t.settings.defaultModelHint} locked={locked}>
            <ModelPicker
              look="outline"
              disabled={locked}
              onValue={(model) => update({ default_model: model })}
            />
          </Row>
        ) : null}
        {data?.items.map((provider) => (
          <Provider key={provider.name} {...provider} />
        ))}
        <div className="setting">
          {data?.items.length === 0 && <p className="setting-text">{t.settings.noProviders}</p>}
          <Button icon="plus" onClick={() => setAdding(true)}>
            {t.settings.addProvider}
          </Button>
        </div>
      </div>
      {[failure, ...faults].map(
        (fault) => fault && <FailureNote key={fault.message} failure={fault} />,
      )}
      {adding && (
        <Modal className="dialog" label={t.settings.addProvider} onClose={close}>
          <h2>{t.settings.addProvider}</h2>
          <ConnectForm onDone={close}>
            <Button onClick={close}>{t.common.cancel}</Button>
          </ConnectForm>
        </Modal>
      )}
    </Section>
  );
}

function Provider({ name, base_url, context_window, from_environment }: ProviderView) {
  const t = useStrings();
  const label = name === "deepseek" ? t.setup.deepseek : name;
  const confirmRemove = () =>
    ask({
      title: t.settings.removeTitle(label),
      body: t.settings.removeBody,
      confirm: t.common.remove,
      danger: true,
      run: () => call("providers.remove", { name }),
    });
  return (
    <Row
      label={label}
      hint={context_window ? `${base_url} · ${t.settings.tokens(context_window)}` : base_url}
    >
      {from_environment ? (
        <span className="hint">{t.settings.fromEnvironment}</span>
      ) : (
        <Button look="quiet" aria-label={t.documents.remove(label)} onClick={confirmRemove}>
          {t.common.remove}
        </Button>
      )}
    </Row>
  );
}
