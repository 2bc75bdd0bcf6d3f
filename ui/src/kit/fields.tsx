import { type ComponentProps, type ReactNode, useId } from "react";
import { isComposing } from "../lib/keys";
import { Icon } from "./Icon";
import "./fields.css";

type TextProps = ComponentProps<"input"> & { label: string; onValue(value: string): void };

export function Field({ label, hint, onValue, ...rest }: TextProps & { hint?: ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onValue(event.target.value)}
        {...rest}
      />
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function SearchField({ label, onValue, onKeyDown, ...rest }: TextProps) {
  return (
    <label className="search-field">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        autoComplete="off"
        onChange={(event) => onValue(event.target.value)}
        onKeyDown={(event) => {
          if (isComposing(event.nativeEvent)) return;
          if (event.key === "Escape" && rest.value) {
            event.preventDefault();
            onValue("");
          }
          onKeyDown?.(event);
        }}
        {...rest}
      />
    </label>
  );
}

type Choice<T> = { label: string; value: T; disabled?: boolean; onValue(value: NoInfer<T>): void };

export function Switch({ label, value, disabled, onValue }: Choice<boolean>) {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={value}
      disabled={disabled}
      onClick={() => onValue(!value)}
    />
  );
}

/** A few options side by side. They are real radio buttons, so arrow keys work. */
export function Segmented<T extends string>(props: Choice<T> & { options: Record<T, string> }) {
  const name = useId();
  return (
    <fieldset className="segmented" aria-label={props.label} disabled={props.disabled}>
      {(Object.keys(props.options) as T[]).map((option) => (
        <label key={option}>
          <input
            className="choice-input"
            type="radio"
            name={name}
            value={option}
            checked={option === props.value}
            onChange={() => props.onValue(option)}
          />
          <span>{props.options[option]}</span>
        </label>
      ))}
    </fieldset>
  );
}
