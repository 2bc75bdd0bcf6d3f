import { useState } from "react";
import type { GroupBy, UsageRow } from "../api/generated";
import { useLatest, useQuery } from "../api/query";
import { TOKEN_KEY } from "../caps/limits";
import { formatCount, formatMoney, formatSpend } from "../gateway/amounts";
import { Caveats } from "../gateway/Caveats";
import { useGatewayStrings } from "../gateway/strings";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { Segmented } from "../kit/fields";
import { MoreButton } from "../kit/MoreButton";
import { FailureNote } from "../kit/Note";
import { paths } from "../lib/route";
import { Section } from "../settings/Row";
import { useUsageStrings } from "./strings";

type Group = Exclude<GroupBy, "day">;

const LINES_AT_ONCE = 12;

export function Breakdown({ from }: { from?: string }) {
  const { locale } = useStrings();
  const shared = useGatewayStrings();
  const t = useUsageStrings();
  const [chosen, setChosen] = useState<Group>("model");
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const fresh = useQuery("usage.report", { by: chosen, from });
  // The old table stays until the new one is here, or the page would shrink and scroll.
  const { data, failure } = useLatest(fresh);
  const [by, setBy] = useState(chosen);
  if (fresh.data && by !== chosen) setBy(chosen);
  const lines = data?.items ?? [];
  return (
    <Section
      title={t.breakdown}
      action={<Segmented label={t.groupBy} options={t.groups} value={chosen} onValue={setChosen} />}
    >
      <FailureNote failure={failure} />
      <div className="card table breakdown">
        <table>
          <thead>
            <tr>
              <th scope="col">{t.groups[by]}</th>
              <th scope="col">{t.calls}</th>
              <th scope="col" className="wide-only">
                {t.tokens}
              </th>
              <th scope="col" className="wide-only">
                {t.saved}
              </th>
              <th scope="col">{t.spent}</th>
            </tr>
          </thead>
          <tbody>
            {lines.slice(0, shown).map((line) => (
              <tr key={line.id}>
                <th scope="row">
                  <Name by={by} line={line} /> <Caveats {...line} />
                </th>
                <td>{formatCount(line.calls, locale)}</td>
                <td className="wide-only">{formatCount(line.input + line.output, locale)}</td>
                <td className="wide-only">
                  {line.saved_usd > 0 ? formatMoney(line.saved_usd) : "–"}
                </td>
                <td>{formatSpend(line) ?? shared.noPrice}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {!data && !failure && <Skeleton />}
      </div>
      <MoreButton more={lines.length > shown && (() => setShown(shown + 4 * LINES_AT_ONCE))} />
    </Section>
  );
}

function Name({ by, line: { id, name } }: { by: Group; line: UsageRow }) {
  const { portToken } = useGatewayStrings();
  const t = useUsageStrings();
  if (id === null) return t.outside[by];
  if (by === "model") return id;
  if (by === "key") return id === TOKEN_KEY ? portToken : (name ?? t.deleted);
  if (name === null) return t.deleted;
  return (
    <a className="link" href={by === "run" ? paths.trace(id) : paths.documents(id)}>
      {name}
    </a>
  );
}
