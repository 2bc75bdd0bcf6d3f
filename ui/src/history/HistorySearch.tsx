import { useLatest, useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { Marked } from "../kit/Marked";
import { FailureNote } from "../kit/Note";
import { paths } from "../lib/route";
import { excerpt } from "../lib/spans";
import { useDebounced } from "../lib/useDebounced";

export function HistorySearch({ query: typed }: { query: string }) {
  const t = useStrings();
  const query = useDebounced(typed, 150);
  const { data, failure } = useLatest(useQuery("conversations.search", { query, limit: 30 }));
  return (
    <>
      <FailureNote failure={failure} />
      {data?.hits.length === 0 && (
        <p className="hint" role="status">
          {t.common.noResults(query)}
        </p>
      )}
      <ul className="history-hits" aria-label={t.documents.results}>
        {data?.hits.map((hit) => (
          <li key={hit.message}>
            <a className="nav-link" href={paths.chat(hit.conversation)}>
              <span className="truncate">{hit.title}</span>
              <span className="hint">
                <Marked {...excerpt(hit.snippet, hit.matches, 16)} />
              </span>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}
