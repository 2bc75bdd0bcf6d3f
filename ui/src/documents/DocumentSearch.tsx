import { useLatest, useQuery } from "../api/query";
import { useStrings } from "../i18n";
import { Marked } from "../kit/Marked";
import { FailureNote } from "../kit/Note";
import { excerpt } from "../lib/spans";
import { useDebounced } from "../lib/useDebounced";
import { openHit } from "../reader/reading";
import { PageName } from "./PageName";

/** The signs of headings and tables become spaces, so that each match keeps its place. */
const blankMarkup = (text: string) =>
  text
    .replace(/^#+ |^\|[-:| ]+\|$/gm, (signs) => " ".repeat(signs.length))
    .replace(/^\|.*\|$/gm, (row) => ` ${row.slice(1, -1).replaceAll(" | ", " · ")} `);

export function DocumentSearch({ query: typed, project }: { query: string; project?: string }) {
  const t = useStrings();
  const query = useDebounced(typed, 150);
  const { data, failure } = useLatest(useQuery("documents.search", { query, project, limit: 30 }));
  if (failure || !data) return <FailureNote failure={failure} />;
  if (data.hits.length === 0) {
    return (
      <p className="documents-empty" role="status">
        {t.common.noResults(query)}
      </p>
    );
  }
  return (
    <ul className="card hits" aria-label={t.documents.results}>
      {data.hits.map((hit) => (
        <li key={`${hit.document} ${hit.passage}`}>
          <button type="button" onClick={() => openHit(hit)}>
            <span className="hit-source">
              <span className="truncate">{hit.name}</span>
              {hit.page && (
                <span className="hint">
                  <PageName document={hit.document} page={hit.page} />
                </span>
              )}
            </span>
            <span className="hit-text">
              <Marked {...excerpt(blankMarkup(hit.text), hit.matches, 40)} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
