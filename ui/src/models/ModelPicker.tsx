import { useState } from "react";
import type { Result } from "../api/cache";
import type { ModelList } from "../api/generated";
import { useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { Button } from "../kit/Button";
import { SearchField } from "../kit/fields";
import { Icon } from "../kit/Icon";
import { FailureNote } from "../kit/Note";
import { moveFocus, Popover } from "../kit/Popover";
import { describeModel } from "./names";
import "./models.css";

type Props = {
  look: "quiet" | "outline";
  /** Without one, the default model is shown. */
  value?: string;
  disabled?: boolean;
  onValue(model: string): void;
};

/** A list longer than this gets a filter. */
const SHORT_LIST = 8;

export function ModelPicker({ look, value, disabled, onValue }: Props) {
  const t = useStrings();
  const models = useQuery("models.list", {});
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const current = value ?? models.data?.default;
  if (!current && !models.data && !models.failure) return null;
  const name = current ? describeModel(current, t).name : t.models.label;
  return (
    <>
      <Button
        look={look}
        className="model-picker"
        aria-label={`${t.models.label}: ${name}`}
        aria-haspopup="dialog"
        disabled={disabled}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        <span className="truncate">{name}</span>
        <Icon name="chevron" />
      </Button>
      {anchor && (
        <Popover anchor={anchor} label={t.models.label} onClose={() => setAnchor(null)}>
          <Choices
            models={models}
            current={current}
            onChoose={(model) => {
              setAnchor(null);
              onValue(model);
            }}
          />
        </Popover>
      )}
    </>
  );
}

type ChoicesProps = {
  models: Result<ModelList>;
  current?: string | null;
  onChoose(id: string): void;
};

function Choices({ models: { data, failure }, current, onChoose }: ChoicesProps) {
  const t = useStrings();
  const [filter, setFilter] = useState("");
  const all = data?.items.map(({ id }) => ({ id, ...describeModel(id, t) })) ?? [];
  const words = filter.toLowerCase().split(/\s+/);
  const shown = all.filter(({ id, name }) =>
    words.every((word) => `${id} ${name}`.toLowerCase().includes(word)),
  );
  const long = all.length > SHORT_LIST;
  return (
    <div className="models">
      {long && (
        <SearchField
          label={t.models.filter}
          value={filter}
          onValue={setFilter}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !shown[0]) return moveFocus(event);
            event.preventDefault();
            onChoose(shown[0].id);
          }}
        />
      )}
      <div className="menu" role="menu" aria-label={t.models.label} onKeyDown={moveFocus}>
        {shown.map(({ id, name, hint }) => (
          <button
            key={id}
            type="button"
            role="menuitemradio"
            className="menu-item"
            title={id}
            aria-checked={id === current}
            data-autofocus={(!long && id === current) || undefined}
            onClick={() => onChoose(id)}
          >
            <span className="model-name">
              <span className="truncate">{name}</span>
              <span className="hint truncate">{hint}</span>
            </span>
            {id === current && <Icon name="check" />}
          </button>
        ))}
      </div>
      {shown.length === 0 && <p className="hint">{t.models.none}</p>}
      {[failure, ...(data?.faults ?? [])].map(
        (fault) => fault && <FailureNote key={fault.message} failure={fault} />,
      )}
    </div>
  );
}
