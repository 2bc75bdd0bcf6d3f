import { useState } from "react";
import type { ToolUse } from "../api/generated";
import { type Strings, useStrings } from "../i18n";
import { Icon, type IconName } from "../kit/Icon";

/** Open while the model thinks and folded once it answers, unless the reader chose otherwise. */
export function Reasoning({ text, live }: { text: string; live: boolean }) {
  const t = useStrings();
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? live;
  return (
    <div className="reasoning">
      <button
        type="button"
        className="work-line"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
      >
        <Icon name="chevron" />
        {t.answer.reasoning}
      </button>
      {open && (
        <div className="reasoning-text" data-tail={chosen === undefined}>
          <p>{text.trim()}</p>
        </div>
      )}
    </div>
  );
}

export function ToolLines({ tools }: { tools: ToolUse[] }) {
  const t = useStrings();
  return tools.map((tool, index) => {
    const [icon, line] = describeTool(tool, t);
    return (
      <p key={index} className="work-line" title={line}>
        <Icon name={icon} />
        <span className="truncate">{line}</span>
      </p>
    );
  });
}

function describeTool(tool: ToolUse, t: Strings): [IconName, string] {
  const { query, file, passage } = readArguments(tool.arguments);
  if (tool.name === "search_files" && query) return ["search", t.answer.searched(`${query}`)];
  if (tool.name === "read_file_chunk" && file) {
    return ["file", t.answer.read(`${file}`.replace(/^F(?=\d+$)/, ""), `${passage ?? 1}`)];
  }
  if (tool.name === "list_project_files") return ["folder", t.answer.listed];
  return ["settings", t.answer.used(tool.name)];
}

/** The model wrote them, so they may be anything. */
function readArguments(json: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}
