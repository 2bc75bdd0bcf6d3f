import { useStrings } from "../i18n";
import { CopyButton } from "../kit/CopyButton";
import "./code.css";

export function CodeBlock({ language, code }: { language: string; code: string }) {
  const t = useStrings();
  return (
    <div className="code-block">
      <div className="code-bar">
        <span className="eyebrow truncate">{language}</span>
        <CopyButton label={t.answer.copyCode} text={code} />
      </div>
      <pre>
        <code>{code}</code>
      </pre>
    </div>
  );
}
