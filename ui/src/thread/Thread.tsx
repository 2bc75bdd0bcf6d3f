import { useCallback, useEffect, useState } from "react";
import type { Result } from "../api/cache";
import { call } from "../api/client";
import type { Message, Thread as ThreadData } from "../api/generated";
import { useStrings } from "../i18n";
import { Skeleton } from "../kit/Activity";
import { IconButton } from "../kit/Button";
import { FailureNote } from "../kit/Note";
import { Answer } from "./Answer";
import { Question } from "./Question";
import { useFollowBottom } from "./useFollowBottom";
import "./thread.css";

export function Thread({ thread, model }: { thread: Result<ThreadData>; model?: string }) {
  const t = useStrings();
  const messages = thread.data?.messages ?? [];
  const last = messages.at(-1);
  const { viewport, content, following, follow } = useFollowBottom();
  const lastId = last?.id;
  useEffect(() => {
    if (lastId) follow();
  }, [lastId, follow]);

  const conversation = thread.data?.conversation.id ?? "";
  const retry = useCallback(
    () => call("chat.retry", { conversation, model }),
    [conversation, model],
  );

  return (
    <div className="thread">
      <div ref={viewport} className="scroll">
        <div ref={content} className="messages column">
          {!thread.data && !thread.failure && <Skeleton />}
          {messages.map((message) =>
            message.role === "user" ? (
              <Question key={message.id} message={message} />
            ) : (
              <Answer key={message.id} message={message} retry={message === last ? retry : null} />
            ),
          )}
          <FailureNote failure={thread.failure} />
        </div>
      </div>
      {!following && (
        <IconButton
          className="to-latest"
          look="outline"
          icon="down"
          label={t.chat.toLatest}
          onClick={follow}
        />
      )}
      <Announcer last={last} />
    </div>
  );
}

/** Tells a screen reader once that an answer it saw start is complete, not each token. */
function Announcer({ last }: { last?: Message }) {
  const t = useStrings();
  const [watched, setWatched] = useState<string>();
  if (last?.state === "streaming" && watched !== last.id) setWatched(last.id);
  return (
    <p className="visually-hidden" role="status">
      {last?.state === "done" && last.id === watched && t.answer.finished}
    </p>
  );
}
