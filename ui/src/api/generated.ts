// Generated from the command table by `cargo xtask generate`. Do not edit.
// Times are milliseconds since the epoch. Offsets into text are UTF-16 code units.

/**
 * What this caller can do here. The rest is absent from its UI.
 */
export type Abilities = {
/**
 * Name paths on the host: folders to watch, a model's folder.
 */
name_paths: boolean,
/**
 * Serve other devices, and pair them.
 */
lan: boolean, };

export type AccessToken = { token: string, };

export type AddDocuments = {
/**
 * Absolute paths of files and folders. Only a caller on this machine may name them.
 */
paths?: Array<string>, uploads?: Array<Upload>,
/**
 * An id or a name.
 */
project?: string,
/**
 * For one chat, and kept out of the library.
 */
attachment?: boolean, };

export type Added = {
/**
 * Ends when every one of the documents is ready or has failed.
 */
run: string, documents: Array<Document>,
/**
 * What was passed over inside folders: empty files, kinds that Baleen cannot read, and places it may not open.
 */
skipped: Array<string>, };

export type Attachment = { document: string, name: string, };

export type ById = { id: string, };

export type ByName = { name: string, };

export type Cap = { scope: CapScope, period: Period, usd: number | null,
/**
 * Input and output together.
 */
tokens: number | null,
/**
 * A cheaper model for a call that does not fit.
 */
step_down: string | null, };

export type CapScope = { "kind": "all" } | { "kind": "unattended" } | { "kind": "run" } | { "kind": "key", id: string, } | { "kind": "project", id: string, };

export type CapStanding = { cap: Cap,
/**
 * The key's or the project's.
 */
name: string | null,
/**
 * In the cap's period. For a cap on each run, by the run under way that has spent most.
 */
spent_usd: number, spent_tokens: number, };

export type Channel = "reasoning" | "answer";

export type Check = { name: string, verdict: Verdict,
/**
 * What was found and, unless all is well, how to mend it.
 */
message: string, };

export type Citation = {
/**
 * As in the answer, without the brackets: `F1-2` is passage 2 of file 1.
 */
marker: string,
/**
 * The file's name.
 */
name: string | null,
/**
 * The words that the model says are there.
 */
quote: string,
/**
 * Whether they are.
 */
verified: boolean,
/**
 * Null when the marker names no source.
 */
document: string | null,
/**
 * Where the quote starts or, if it was not found, the nearest passage.
 */
passage: number | null, page: number | null, highlights: Array<Highlight>, };

/**
 * What kind of failure it was. Programs match on these, so they never change.
 */
export type Code = "invalid_input" | "not_found" | "conflict" | "unauthorized" | "forbidden" | "too_large" | "no_model" | "unknown_model" | "provider_key" | "provider_balance" | "provider_busy" | "provider_refused" | "provider_failed" | "provider_loop" | "context_overflow" | "cap_spent" | "cap_reserved" | "no_price" | "queue_full" | "queue_timeout" | "network" | "stream_cut" | "stream_silent" | "file_unsupported" | "file_unreadable" | "file_locked" | "file_no_text" | "pdfium_missing" | "model_download" | "model_unusable" | "address_refused" | "local_network_denied" | "port_taken" | "pairing_refused" | "certificate" | "update_failed" | "update_refused" | "storage_damaged" | "storage" | "internal";

export type Connection = {
/**
 * A name from `providers.presets`, which fills in the fields that are not given.
 */
preset?: string,
/**
 * Accepts the key that the preset offers.
 */
use_offered_key?: boolean,
/**
 * A model server. Without it or a preset, the key is DeepSeek's.
 */
base_url?: string,
/**
 * The prefix of the server's model ids. By default it is made from the address.
 */
name?: string, api_key?: string, format?: WireFormat,
/**
 * The tokens that the server's models take, if it does not say.
 */
context_window?: number, };

export type Conversation = { id: string, title: string, project: string | null, model: string, created_at: number, updated_at: number, };

export type ConversationHit = { conversation: string, title: string, message: string, snippet: string,
/**
 * Where the query's words stand in `snippet`.
 */
matches: Array<Span>, score: number, };

export type CreateKey = { name: string,
/**
 * Without them, models only.
 */
scopes?: Array<Scope>, cap?: KeyCap, };

/**
 * Why an answer ended before the model had finished it.
 */
export type Cutoff = "length" | "content_filter" | "step_budget";

export type Damage = { cause: string, file: string, snapshots: Array<Snapshot>, };

export type DeadLetter = { id: string, trace: string, at: number, model: string, key: string | null, fault: Fault, run: string | null, conversation: string | null, };

export type Device = { id: string, name: string, paired_at: number, last_seen_at: number, };

export type Dismiss = {
/**
 * Without one, all are dismissed.
 */
id?: string, };

export type Document = { id: string, name: string, project: string | null,
/**
 * Kept for a chat, and not part of the library.
 */
attachment: boolean, bytes: number, state: DocumentState,
/**
 * The run that is reading it.
 */
run: string | null,
/**
 * Why it failed or, if it is ready, why it could not be read again and keeps its earlier text.
 */
fault: Fault | null, pages: number | null, passages: number,
/**
 * Pages that show something but gave no text.
 */
unread_pages: Array<number>, layout: Layout, created_at: number, };

export type DocumentState = "reading" | "ready" | "failed";

export type Draft = { text: string,
/**
 * Document ids.
 */
attachments: Array<string>, };

export type EmbeddingRun = {
/**
 * Ends when every passage has its vector. Null if there is nothing to wait for.
 */
run: string | null, };

export type EmbeddingStatus = {
/**
 * The library's model: its id on the hub, or its folder. Empty when embeddings are off.
 */
model: string, state: ModelState, downloaded_bytes: number, total_bytes: number, fault: Fault | null, passages: number,
/**
 * The passages that can be found by meaning.
 */
embedded: number, };

/**
 * How a call came in.
 */
export type Entrance = "chat_completions" | "responses" | "messages" | "run" | "embeddings";

export type Entry = { run: string,
/**
 * Counts from 1. Null for text that is not on disk yet; a numbered entry will repeat it.
 */
seq: number | null, at: number, event: Event, };

export type Event = { "type": "state", state: RunState, fault: Fault | null, } | { "type": "step_started", step: string, attempt: number, what: StepKind, } | { "type": "step_finished", step: string, output: unknown, } | { "type": "text" } & Piece | { "type": "progress", done: number, total: number, };

export type Examine = {
/**
 * Also contact each provider.
 */
live?: boolean, };

/**
 * A failure, as every interface reports it.
 */
export type Fault = { code: Code,
/**
 * One English line with the cause and the remedy.
 */
message: string,
/**
 * The specific part (a host, a file, the provider's own words), to follow a translated message.
 */
detail: string | null, };

export type FetchImage = { url: string, };

export type FindInPages = { id: string, query: string, password?: string, };

export type GetDraft = { conversation?: string, project?: string, };

export type GroupBy = "day" | "model" | "key" | "project" | "run";

export type Heading = { title: string,
/**
 * Counts from 1.
 */
level: number, page: number | null, };

export type Highlight = { passage: number, start: number, end: number, };

export type Hit = { document: string,
/**
 * The file's name.
 */
name: string, project: string | null, passage: number, page: number | null, text: string, score: number,
/**
 * Where the query's words stand in `text`.
 */
matches: Array<Span>, };

export type Hits<T> = { hits: Array<T>, };

/**
 * The kind of process that owns the data folder.
 */
export type Host = "desktop" | "server" | "background";

export type Invitation = {
/**
 * For typing. It works once.
 */
code: string, expires_at: number, address: string,
/**
 * Every address at which a device could pair.
 */
addresses: Array<string>,
/**
 * Holds the code after a `#`, which a browser does not send.
 */
link: QrLink,
/**
 * What comes first, unless the certificate is the user's own or a proxy's.
 */
trust: Trust | null, };

export type Invite = {
/**
 * One of an invitation's `addresses`. By default the first.
 */
address?: string, };

export type Key = { id: string, name: string, scopes: Array<Scope>,
/**
 * The secret's last characters.
 */
hint: string, created_at: number, revoked_at: number | null, };

export type KeyCap = { period: Period, usd?: number, tokens?: number, step_down?: string, };

export type Language = "system" | "en" | "zh";

/**
 * How a document is laid out, for finding one's way in it.
 */
export type Layout = {
/**
 * What its page numbers count.
 */
unit: Unit,
/**
 * Its pages can be shown as pictures.
 */
viewable: boolean,
/**
 * The file is a picture, which a model that takes images is shown.
 */
image: boolean, title: string | null,
/**
 * Only `documents.get` gives it.
 */
outline: Array<Heading>, };

export type ListDeadLetters = { cursor?: string, limit?: number, };

export type ListFolders = {
/**
 * An id or a name.
 */
project?: string, };

export type ListInProject = {
/**
 * An id or a name.
 */
project?: string, cursor?: string, limit?: number, };

export type ListPages = { id: string, password?: string, };

export type ListRuns = { cursor?: string, limit?: number, };

export type ListWords = { id: string, page: number, password?: string, };

export type LocateQuote = { id: string,
/**
 * Where the quote starts.
 */
page: number,
/**
 * The passage in which it starts, which tells apart words that the page repeats.
 */
passage?: number, text: string, password?: string, };

export type Message = { id: string, parent: string | null, role: Role, state: MessageState, created_at: number, text: string, reasoning: string, attachments: Array<Attachment>, whole: Whole | null, citations: Array<Citation>, tools: Array<ToolUse>,
/**
 * The model that was asked, and in the end the one that answered.
 */
model: string | null, reason: Reason | null,
/**
 * It came from the answer cache.
 */
cached: boolean, run: string | null, fault: Fault | null, cutoff: Cutoff | null, usage: Usage | null, };

export type MessageState = "streaming" | "done" | "stopped" | "failed";

export type Model = { id: string, provider: string, context_window: number | null,
/**
 * Whether it takes images, if its provider says.
 */
images: boolean | null, };

export type ModelList = { items: Array<Model>,
/**
 * The model that a new conversation gets.
 */
default: string | null,
/**
 * One for each provider whose list could not be fetched.
 */
faults: Array<ProviderFault>, };

export type ModelState = "absent" | "downloading" | "ready" | "failed" | "off";

export type NewKey = { key: Key,
/**
 * It cannot be shown again.
 */
secret: string, };

export type Nothing = Record<symbol, never>;

/**
 * An item of the one stream that each client listens to.
 */
export type Notice = { "type": "changed", topic: Topic, id: string | null, } | { "type": "run", entry: Entry, } | { "type": "reset" };

/**
 * Part of a list. Pass `next` as the `cursor` of the following call.
 */
export type Page<T> = { items: Array<T>, next: string | null, };

export type PageHit = { page: number, rects: Array<Rect>, snippet: string, };

/**
 * In points for a PDF and in pixels for an image, after any rotation.
 */
export type PageSize = { width: number, height: number, };

export type Pages = { pages: Array<PageSize>, };

export type Passage = {
/**
 * Counts from 1.
 */
number: number, page: number | null, text: string, };

export type Period = "day" | "month" | "total";

/**
 * Pieces may overlap or repeat: place each at its `offset`. A higher `attempt` replaces the step's text.
 */
export type Piece = { step: string, attempt: number, channel: Channel, offset: number, text: string, };

export type Place = { page: number,
/**
 * One for each line.
 */
rects: Array<Rect>, };

export type Places = { places: Array<Place>, };

export type Plan = {
/**
 * Each is one call. A summary of several takes at least one more, to combine them.
 */
parts: number,
/**
 * The file's size as it is sent, estimated on the high side.
 */
tokens: number, };

export type PlanWhole = { whole: Whole, document: string, conversation?: string, model?: string, };

export type PortState = { "state": "off" } | { "state": "listening", url: string, lan_url: string | null, } | { "state": "taken", port: number, suggestion: number | null, };

/**
 * The settings that the app lets a user change.
 */
export type Preferences = { language: Language, theme: Theme, default_model: string | null, system_prompt: string, port_enabled: boolean, port: number, lan: boolean, lan_address: string, tls_certificate: string, tls_key: string, fallbacks: Array<string>, router: Router, answer_cache: boolean, cache_by_meaning: boolean, embedding_model: string, keep_bodies: boolean, otlp_endpoint: string, max_concurrency: number, max_queue_depth: number, };

export type PreferencesPatch = { language?: Language, theme?: Theme,
/**
 * Empty for the first provider's first model.
 */
default_model?: string, system_prompt?: string, port_enabled?: boolean, port?: number, lan?: boolean,
/**
 * The name or address at which other devices reach Baleen. Empty for the machine's own.
 */
lan_address?: string,
/**
 * A PEM file's absolute path. Empty, with the key, for Baleen's own authority.
 */
tls_certificate?: string, tls_key?: string,
/**
 * The models to try, in order, when one fails before its answer has begun.
 */
fallbacks?: Array<string>, router?: Router,
/**
 * Whether a chat may be answered from the answer cache.
 */
answer_cache?: boolean,
/**
 * Whether the cache also answers a question that is put in other words.
 */
cache_by_meaning?: boolean,
/**
 * An id on the model hub, a folder's absolute path, `off`, or empty for the default.
 */
embedding_model?: string,
/**
 * Whether the traces of `/v1` requests hold what was asked and answered.
 */
keep_bodies?: boolean,
/**
 * An OTLP/HTTP collector. Empty for none.
 */
otlp_endpoint?: string,
/**
 * For each provider.
 */
max_concurrency?: number, max_queue_depth?: number, };

export type Preset = { name: string, title: string, base_url: string, format: WireFormat, needs_key: boolean,
/**
 * Where a key is made.
 */
key_url: string | null,
/**
 * The variable that holds a key, which is used only if the user accepts it.
 */
offered: string | null, connected: boolean, };

/**
 * In USD for a million tokens.
 */
export type Price = { model: string, input: number,
/**
 * For input that the provider's prompt cache served. Without it, as `input`.
 */
cached: number | null, output: number, };

/**
 * In USD for a million tokens.
 */
export type PriceView = { model: string, input: number, cached: number, output: number, built_in: boolean,
/**
 * What the price is multiplied by outside the provider's peak hours.
 */
off_peak: number | null, };

export type Project = { id: string, name: string, created_at: number, };

export type ProviderFault = { provider: string, code: Code,
/**
 * One English line with the cause and the remedy.
 */
message: string,
/**
 * The specific part (a host, a file, the provider's own words), to follow a translated message.
 */
detail: string | null, };

export type ProviderView = { name: string, base_url: string, format: WireFormat, has_key: boolean,
/**
 * Its models are free unless the user prices them.
 */
local: boolean,
/**
 * As the user gave it.
 */
context_window: number | null,
/**
 * Set by an environment variable, so it cannot be changed in the app.
 */
from_environment: boolean, };

export type QrLink = { url: string,
/**
 * The QR code's rows, with `1` for a dark square.
 */
rows: Array<string>, };

export type Question = { text: string,
/**
 * Without one, a new conversation is started.
 */
conversation?: string,
/**
 * The id or name of the project that a new conversation belongs to.
 */
project?: string,
/**
 * Document ids. Those still being read are waited for.
 */
attachments?: Array<string>,
/**
 * The conversation keeps it for later turns.
 */
model?: string,
/**
 * Goes through all of the one attachment, in parts if it is long. `text` says how, as into which language.
 */
whole?: Whole, };

export type ReadDocument = { id: string,
/**
 * The first passage's number, from 1.
 */
from?: number, limit?: number, };

export type ReadRun = { id: string,
/**
 * The first event's number.
 */
from?: number, };

export type Reading = { document: Document, passages: Array<Passage>, };

/**
 * Why a model was chosen.
 */
export type Reason = "asked" | "simple" | "hard" | "tools" | "images" | "budget" | "draft" | "escalated" | "fallback" | "step_down";

/**
 * In fractions of the page as it is shown, from its top left.
 */
export type Rect = { x: number, y: number, width: number, height: number, };

export type Reindex = {
/**
 * One document. With neither this nor a project, every document.
 */
id?: string,
/**
 * An id or a name.
 */
project?: string, };

export type Reindexing = { run: string, };

export type RemoveCap = { scope: CapScope, period: Period, };

export type RemovePrice = { model: string, };

export type RenameConversation = { id: string, title: string, };

export type RenameProject = { id: string, name: string, };

export type RenderPage = { id: string, page: number,
/**
 * Of the picture, in pixels.
 */
width: number, region?: Rect, password?: string, };

export type Rendered = {
/**
 * Can be fetched for a minute.
 */
blob: string, };

export type RenderedBytes = { base64: string, };

export type Report = { checks: Array<Check>, };

export type Restore = {
/**
 * A name from `storage.snapshots`.
 */
snapshot?: string,
/**
 * Start with no conversations or documents.
 */
empty?: boolean, };

export type RetryAnswer = { conversation: string, model?: string, };

export type RetryDocument = { id: string, password?: string, };

export type Role = "user" | "assistant";

/**
 * The models among which `auto` picks. One that is not given is chosen from those connected.
 */
export type Router = { quick: string | null, strong: string | null, vision: string | null,
/**
 * The quick model drafts every answer, and the strong one replaces a weak draft.
 */
cascade: boolean, };

export type RunInfo = { id: string, kind: string, parent: string | null, state: RunState, fault: Fault | null, created_at: number, updated_at: number, };

export type RunLog = { entries: Array<Entry>, };

export type RunState = "queued" | "running" | "waiting" | "paused" | "done" | "failed" | "cancelled";

export type SaveDraft = { conversation?: string, project?: string, draft: Draft, };

/**
 * What a key may be used for.
 */
export type Scope = "models" | "tools" | "research" | "everything";

export type SearchConversations = { query: string, limit?: number, };

export type SearchDocuments = { query: string,
/**
 * An id or a name.
 */
project?: string, limit?: number, };

export type SettingsView = { preferences: Preferences,
/**
 * The settings that the environment or a flag fixes, or that this caller may not change.
 */
locked: Array<string>, upload_max_bytes: number, };

/**
 * A copy of the database that passed a full check when it was taken.
 */
export type Snapshot = { name: string, taken_at: number, bytes: number, };

/**
 * A stretch of text, in UTF-16 code units.
 */
export type Span = { start: number, end: number, };

export type SpanKind = "request" | "run" | "context" | "model" | "tool" | "queue" | "try";

export type Status = { version: string, host: Host, data_dir: string, has_provider: boolean,
/**
 * While this is set, only commands that need no database work.
 */
damage: Damage | null, port: PortState, can: Abilities,
/**
 * The caller is a paired device.
 */
paired: boolean, };

export type StepKind = { "kind": "context" } | { "kind": "model", model: string, } | { "kind": "tool", name: string, arguments: string, };

export type Stored = { blob: string, };

export type Theme = "system" | "light" | "dark";

/**
 * A conversation and the messages of its current branch, oldest first.
 */
export type Thread = { conversation: Conversation, messages: Array<Message>, };

export type ToolUse = { name: string, arguments: string, };

export type Topic = "status" | "settings" | "models" | "projects" | "documents" | "embedding" | "conversations" | "usage" | "traces" | "keys" | "devices";

export type Totals = { calls: number, failed: number, input: number,
/**
 * The part of `input` that the provider's prompt cache served.
 */
cached: number, output: number, usd: number,
/**
 * By the provider's prompt cache and by the answer cache.
 */
saved_usd: number,
/**
 * Calls that the answer cache served.
 */
cache_hits: number,
/**
 * Calls whose usage is an estimate.
 */
estimated: number,
/**
 * Calls to cloud models with no price.
 */
unpriced: number, };

export type Trace = { summary: TraceSummary,
/**
 * Each is followed by those under it.
 */
spans: Array<TraceSpan>, conversation: string | null,
/**
 * Only if bodies are kept.
 */
request: string | null, response: string | null, };

export type TraceFilter = { cursor?: string, limit?: number, kind?: TraceSource,
/**
 * Only those that failed.
 */
failed?: boolean, };

export type TraceSource = "gateway" | "run";

/**
 * Its usage and cost include those of the spans under it.
 */
export type TraceSpan = { id: string, parent: string | null, kind: SpanKind, name: string,
/**
 * From the trace's start.
 */
start_ms: number, duration_ms: number,
/**
 * From the span's start.
 */
first_token_ms: number | null, usage: Usage | null, usd: number | null, estimated: boolean, cached: boolean, reason: Reason | null,
/**
 * What was changed in the request or the answer.
 */
mends: Array<string>, fault: Fault | null, };

export type TraceState = "running" | "done" | "failed" | "cancelled";

export type TraceSummary = { id: string, kind: Entrance,
/**
 * The model that was asked for, or the run's kind.
 */
title: string,
/**
 * The last that was tried.
 */
model: string | null, key: string | null, started_at: number, duration_ms: number, state: TraceState, fault: Fault | null, usage: Usage | null,
/**
 * Null if nothing was billed, or the model has no price.
 */
usd: number | null, estimated: boolean,
/**
 * Answered from the answer cache.
 */
cached: boolean, };

export type Trust = {
/**
 * Plain HTTP, which anyone on the network could alter. So it holds no secret, and is not believed.
 */
guide: QrLink,
/**
 * The authority's SHA-256, to compare with what the device's own settings show.
 */
fingerprint: string, };

export type Turn = { conversation: string,
/**
 * The answer's id.
 */
message: string, run: string, };

export type Unit = "page" | "slide" | "sheet" | "chapter";

export type Upload = {
/**
 * As `POST /api/blobs` returned it.
 */
blob: string, name: string, };

/**
 * Tokens, as the provider counted them.
 */
export type Usage = { input: number,
/**
 * The part of `input` that the provider's prompt cache served.
 */
cached: number, output: number, };

export type UsageQuery = { by: GroupBy,
/**
 * The first day, as YYYY-MM-DD. Without it, the report covers 30 days.
 */
from?: string,
/**
 * The last day. Without it, today.
 */
to?: string, key?: string, project?: string, run?: string, };

export type UsageReport = { total: Totals,
/**
 * Days in order; anything else from the dearest, up to 1,000.
 */
items: Array<UsageRow>, };

export type UsageRow = {
/**
 * Null for calls with no key, project or run. The port's own token is the key "token".
 */
id: string | null, name: string | null, calls: number, failed: number, input: number,
/**
 * The part of `input` that the provider's prompt cache served.
 */
cached: number, output: number, usd: number,
/**
 * By the provider's prompt cache and by the answer cache.
 */
saved_usd: number,
/**
 * Calls that the answer cache served.
 */
cache_hits: number,
/**
 * Calls whose usage is an estimate.
 */
estimated: number,
/**
 * Calls to cloud models with no price.
 */
unpriced: number, };

export type Verdict = "ok" | "warning" | "failed";

export type WatchFolder = {
/**
 * Absolute. Only a caller on this machine may name it.
 */
path: string,
/**
 * An id or a name.
 */
project?: string, };

export type WatchedFolder = { id: string, path: string, project: string | null,
/**
 * Why it cannot be listed now. Its documents stay meanwhile.
 */
fault: Fault | null,
/**
 * When the library was last brought in step with it.
 */
checked_at: number, };

export type Watching = {
/**
 * The run that reads its files, if any were new.
 */
run: string | null, id: string, path: string, project: string | null,
/**
 * Why it cannot be listed now. Its documents stay meanwhile.
 */
fault: Fault | null,
/**
 * When the library was last brought in step with it.
 */
checked_at: number, };

/**
 * What a question asks to be done with all of its attachment.
 */
export type Whole = "translate" | "summarise";

/**
 * The API that a caller or a provider speaks.
 */
export type WireFormat = "chat" | "responses" | "messages" | "ollama";

export type Word = { text: string,
/**
 * Counts from 0.
 */
line: number, x: number, y: number, width: number, height: number, };

export type Words = { words: Array<Word>, };

export type Commands = {
  /** What is running, and whether the database and the port are well. */
  "app.status": { input: Nothing; output: Status };
  /** Checks the database and the providers. */
  "app.doctor": { input: Examine; output: Report };
  /** The port's token. Only the window and the command line may ask. */
  "access.token": { input: Nothing; output: AccessToken };
  /** The database's snapshots, newest first. */
  "storage.snapshots": { input: Nothing; output: Page<Snapshot> };
  /** Sets the database aside and opens a snapshot, or an empty one. */
  "storage.restore": { input: Restore; output: Nothing };
  /** The user's preferences. */
  "settings.get": { input: Nothing; output: SettingsView };
  /** Saves the preferences given and keeps the rest. */
  "settings.update": { input: PreferencesPatch; output: SettingsView };
  /** The connected providers, without their keys. */
  "providers.list": { input: Nothing; output: Page<ProviderView> };
  /** Well-known providers, and the keys for them that the environment offers. */
  "providers.presets": { input: Nothing; output: Page<Preset> };
  /** Tests a key or a model server, and saves it if it works. */
  "providers.connect": { input: Connection; output: ProviderView };
  /** Forgets a provider and its key. */
  "providers.remove": { input: ByName; output: Nothing };
  /** The models of every provider. */
  "models.list": { input: Nothing; output: ModelList };
  /** Erases every cached answer. */
  "cache.clear": { input: Nothing; output: Nothing };
  /** Every project, by name. */
  "projects.list": { input: Nothing; output: Page<Project> };
  /** Makes a project. */
  "projects.create": { input: ByName; output: Project };
  /** Renames a project. */
  "projects.rename": { input: RenameProject; output: Project };
  /** Deletes a project with its documents and conversations. */
  "projects.delete": { input: ById; output: Nothing };
  /** Takes in files and folders, and starts the run that reads them. */
  "documents.add": { input: AddDocuments; output: Added };
  /** A project's documents, or the library's own, newest first. */
  "documents.list": { input: ListInProject; output: Page<Document> };
  /** One document. */
  "documents.get": { input: ById; output: Document };
  /** A document's passages. Joined as they are, they give its text. */
  "documents.read": { input: ReadDocument; output: Reading };
  /** Finds passages by keyword and meaning, in one project or in every document. */
  "documents.search": { input: SearchDocuments; output: Hits<Hit> };
  /** Starts a run that ends when every passage can be found by meaning. */
  "documents.embed": { input: Nothing; output: EmbeddingRun };
  /** The size of each page of a PDF or an image. */
  "documents.pages": { input: ListPages; output: Pages };
  /** Draws a page, or a region of it, as a blob that is kept for a minute. */
  "documents.render": { input: RenderPage; output: Rendered };
  /** The bytes of such a blob, for a caller that is not on the port. */
  "documents.rendered": { input: Rendered; output: RenderedBytes };
  /** A page's words in reading order, with their places. */
  "documents.words": { input: ListWords; output: Words };
  /** Where a quote stands, from the page on which it starts. */
  "documents.locate": { input: LocateQuote; output: Places };
  /** The first 500 places in a PDF or an image that hold some text. */
  "documents.find": { input: FindInPages; output: Hits<PageHit> };
  /** Reads a failed document again, with its password if it is locked. */
  "documents.retry": { input: RetryDocument; output: Document };
  /** Deletes a document, its text and its stored file. */
  "documents.delete": { input: ById; output: Nothing };
  /** Reads stored files again, and starts the run that does it. */
  "documents.reindex": { input: Reindex; output: Reindexing };
  /** The folders that a project, or the library, follows. */
  "folders.list": { input: ListFolders; output: Page<WatchedFolder> };
  /** Adds a folder's files, and follows what is added, changed or removed there. */
  "folders.watch": { input: WatchFolder; output: Watching };
  /** Stops following a folder. Its documents stay. */
  "folders.unwatch": { input: ById; output: Nothing };
  /** The library's embedding model, its download, and how many passages have a vector. */
  "embedding.status": { input: Nothing; output: EmbeddingStatus };
  /** Conversations, the most recently used first. */
  "conversations.list": { input: ListInProject; output: Page<Conversation> };
  /** A conversation and its messages. */
  "conversations.get": { input: ById; output: Thread };
  /** Finds conversations by keyword. */
  "conversations.search": { input: SearchConversations; output: Hits<ConversationHit> };
  /** Sets a conversation's title. */
  "conversations.rename": { input: RenameConversation; output: Conversation };
  /** Deletes a conversation with its runs and attachments. */
  "conversations.delete": { input: ById; output: Nothing };
  /** What was typed in a conversation or a new chat, and not sent. */
  "drafts.get": { input: GetDraft; output: Draft };
  /** Keeps a draft. */
  "drafts.save": { input: SaveDraft; output: Nothing };
  /** Stores a question and starts the run that answers it. */
  "chat.send": { input: Question; output: Turn };
  /** How many parts it would take to translate or summarise all of a file. */
  "chat.plan": { input: PlanWhole; output: Plan };
  /** Answers the last question again. */
  "chat.retry": { input: RetryAnswer; output: Turn };
  /** Fetches a remote image that the user asked to see. */
  "images.fetch": { input: FetchImage; output: Stored };
  /** Runs, newest first. */
  "runs.list": { input: ListRuns; output: Page<RunInfo> };
  /** One run. */
  "runs.get": { input: ById; output: RunInfo };
  /** A run's events so far, then the text that is not yet on disk. */
  "runs.events": { input: ReadRun; output: RunLog };
  /** Stops a run and keeps what it has made. */
  "runs.cancel": { input: ById; output: RunInfo };
  /** The port's extra keys, newest first, without their secrets. */
  "keys.list": { input: Nothing; output: Page<Key> };
  /** Makes a key for the port, and shows its secret this once. */
  "keys.create": { input: CreateKey; output: NewKey };
  /** Revokes a key for good and removes its caps. Its usage stays. */
  "keys.revoke": { input: ById; output: Key };
  /** The paired devices, newest first. */
  "devices.list": { input: Nothing; output: Page<Device> };
  /** Makes a pairing code in place of the last one, and its QR codes. */
  "devices.invite": { input: Invite; output: Invitation };
  /** Ends the pairing code before its time. */
  "devices.withdraw": { input: Nothing; output: Nothing };
  /** Unpairs a device, and ends whatever it has open. */
  "devices.revoke": { input: ById; output: Nothing };
  /** The caps on spending, and what has been spent under each. */
  "caps.list": { input: Nothing; output: Page<CapStanding> };
  /** Sets a cap, in place of the one with the same scope and period. */
  "caps.set": { input: Cap; output: Nothing };
  /** Removes a cap. */
  "caps.remove": { input: RemoveCap; output: Nothing };
  /** The prices in force, in USD for a million tokens. */
  "prices.list": { input: Nothing; output: Page<PriceView> };
  /** Sets a model's price for later calls. */
  "prices.set": { input: Price; output: Nothing };
  /** Removes a price that the user entered. */
  "prices.remove": { input: RemovePrice; output: Nothing };
  /** Calls, tokens and cost by day, model, key, project or run. */
  "usage.report": { input: UsageQuery; output: UsageReport };
  /** The traces of /v1 requests and of runs, newest first. */
  "traces.list": { input: TraceFilter; output: Page<TraceSummary> };
  /** The spans of a /v1 request or a run. */
  "traces.get": { input: ById; output: Trace };
  /** A trace without bodies, the key's name or anybody's words. */
  "traces.export": { input: ById; output: Trace };
  /** Calls that were shed or failed on every try, newest first. */
  "dead_letters.list": { input: ListDeadLetters; output: Page<DeadLetter> };
  /** Answers a failed chat turn again, and removes its dead letter. */
  "dead_letters.retry": { input: ById; output: Turn };
  /** Removes a dead letter, or all of them. */
  "dead_letters.dismiss": { input: Dismiss; output: Nothing };
};
