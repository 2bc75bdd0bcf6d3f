//! The run of a chat turn: gather what the model should see, then hand over to the agent loop.

use std::sync::Arc;
use std::time::Duration;

use baleen_library::excerpts::{self, Excerpt};
use baleen_library::{Document, DocumentState, Scope, Shelf, passages};
use baleen_models::{ChatMessage, Origin, Payer, Reason, estimate_tokens};
use baleen_runs::{Driver, Ending, Run, StepKind};
use baleen_store::{Code, Connection, Fault, Result, Tx};
use baleen_tools::{Files, Gate};
use baleen_workspace::{Message, conversations};
use futures_util::future::BoxFuture;

use super::pictures::{Pictures, check_has_text};
use super::prompt::{self, History};
use super::{Chat, Orders, context, outcome, whole};
use crate::Agent;

/// How long a turn waits for files of its project that are still being read. Attachments get as long as they need.
const PATIENCE_WITH_SHELF: Duration = Duration::from_secs(10);
/// Below this, tools are offered only if some file is not in the prompt whole: small models stumble over them.
const ROOMY_WINDOW: usize = 16_384;
const MAX_OUTPUT_RESERVE: usize = 65_536;
const MAX_PASSAGES_FROM_A_TOOL: usize = 40;
const MAX_TRIES: u32 = 6;
pub(super) const CONTEXT_STEP: &str = "context";

/// All that a turn starts from.
pub(super) struct Setting {
    pub conversation: String,
    pub scope: Scope,
    /// Those in scope, attachments first.
    pub documents: Vec<Document>,
    pub earlier: Vec<Message>,
    pub question: Message,
}

impl Setting {
    fn load(db: &Connection, orders: &Orders) -> Result<Self> {
        let mut thread = conversations::thread(db, &orders.conversation)?;
        let answer = thread.messages.iter().position(|message| message.id == orders.message);
        thread.messages.truncate(answer.unwrap_or(0));
        let question = thread.messages.pop().ok_or_else(|| Fault::not_found("message", &orders.message))?;
        let attached = conversations::attachments(db, &orders.conversation)?;
        let scope = Scope { shelf: Shelf::of(thread.conversation.project), attached };
        let documents = scope.documents(db)?;
        Ok(Self {
            conversation: thread.conversation.id,
            scope,
            documents,
            earlier: thread.messages,
            question,
        })
    }

    pub fn is_new_attachment(&self, document: &Document) -> bool {
        self.question.details.attachments.iter().any(|attachment| attachment.document == document.id)
    }

    pub fn new_attachments(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| self.is_new_attachment(document))
    }
}

/// What the model is believed to take. A provider's refusal corrects it.
#[derive(Clone, Copy)]
struct Limits {
    window: usize,
    tools: bool,
}

/// The window, less room for the answer.
pub(super) fn input_limit(window: usize) -> usize {
    window - (window / 4).min(MAX_OUTPUT_RESERVE)
}

impl Driver for Chat {
    fn drive<'a>(&'a self, run: &'a Run) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.answer(run))
    }

    fn settle(&self, tx: &Tx, ending: &Ending) -> Result<()> {
        outcome::store(tx, ending)
    }
}

impl Chat {
    async fn answer(&self, run: &Run) -> Result<()> {
        let orders: Orders = run.input()?;
        let setting = Arc::new(self.setting_once_read(&orders).await?);
        if let Some(task) = setting.question.details.whole {
            let attached = setting.question.details.attachments.first().map_or("", |file| &file.name);
            let file =
                setting.new_attachments().next().ok_or_else(|| Fault::not_found("document", attached))?;
            if !whole::is_one_picture(file) {
                return self.go_through(run, &orders, &setting, task, file).await;
            }
        }
        let (model, mut pictures) = self.pictures(&setting, &orders.model).await?;
        let mut limits =
            Limits { window: self.door.models().context_window(&model).await? as usize, tools: true };
        let reason = (model != orders.model).then_some(Reason::Images);
        let origin = Origin { reason, ..self.origin(&orders, &setting) };
        let mut tries = 0;
        loop {
            tries += 1;
            let (mut messages, gate) = self.prepare(run, tries, &setting, limits, &pictures).await?;
            let agent = Agent {
                door: &self.door,
                origin: &origin,
                model: &model,
                gate: &gate,
                input_limit: input_limit(limits.window),
            };
            let Err(fault) = agent.run(run, &mut messages).await else { return Ok(()) };
            let sent: usize = messages.iter().map(ChatMessage::estimated_tokens).sum();
            let tools_untried =
                !gate.specs().is_empty() && matches!(messages.last(), Some(ChatMessage::User { .. }));
            let refused = matches!(fault.code, Code::ProviderRefused | Code::ProviderFailed);
            let words = fault.detail.as_deref().filter(|_| refused).unwrap_or_default().to_lowercase();
            let about_images = ["image", "vision", "multimodal"].iter().any(|word| words.contains(word));
            match fault.code {
                _ if tries == MAX_TRIES => return Err(fault),
                Code::ContextOverflow => limits.window = limits.window.min(sent) * 2 / 3,
                _ if about_images && !pictures.is_empty() => {
                    check_has_text(&setting, &model)?;
                    pictures = Pictures::default();
                }
                _ if words.contains("tool") && tools_untried => limits.tools = false,
                _ => return Err(fault),
            }
        }
    }

    pub(super) fn origin(&self, orders: &Orders, setting: &Setting) -> Origin {
        let project = match &setting.scope.shelf {
            Shelf::Project(id) => Some(id.as_str().into()),
            _ => None,
        };
        let cache = self.settings.get().answer_cache && !orders.again && setting.documents.is_empty();
        Origin {
            payer: Payer { key: orders.key.clone(), project, ..Payer::default() },
            cache,
            ..Origin::default()
        }
    }

    /// The setting with only its readable documents. An attachment that cannot be read fails the turn.
    async fn setting_once_read(&self, orders: &Orders) -> Result<Setting> {
        let load = || {
            let orders = orders.clone();
            self.db.read(move |db| Setting::load(db, &orders))
        };
        let mut setting = load().await?;
        if setting.documents.iter().any(|document| document.state == DocumentState::Reading) {
            let attached =
                setting.documents.partition_point(|document| setting.scope.attached.contains(&document.id));
            self.library.wait_for(&setting.documents[..attached]).await?;
            tokio::time::timeout(PATIENCE_WITH_SHELF, self.library.wait_for(&setting.documents))
                .await
                .unwrap_or(Ok(()))?;
            setting = load().await?;
        }
        let failed = setting.new_attachments().find(|document| document.state == DocumentState::Failed);
        if let Some(fault) = failed.and_then(|document| document.fault.clone()) {
            return Err(fault);
        }
        setting.documents.retain(|document| document.state == DocumentState::Ready);
        Ok(setting)
    }

    async fn prepare(
        &self,
        run: &Run,
        tries: u32,
        setting: &Arc<Setting>,
        limits: Limits,
        pictures: &Pictures,
    ) -> Result<(Vec<ChatMessage>, Gate)> {
        let has_files = !setting.documents.is_empty();
        let system = prompt::system(&self.settings.get().system_prompt, has_files);
        let fixed = system.estimated_tokens()
            + estimate_tokens(setting.question.text.len())
            + prompt::OVERHEAD_TOKENS;
        let room = input_limit(limits.window).saturating_sub(fixed);

        let (turn, shown) = (setting.clone(), pictures.clone());
        let mut history = self.db.read(move |db| History::load(db, &turn, &shown)).await?;
        let left = room - history.fit(if has_files { room * 2 / 3 } else { room });
        let mut shown = history.excerpts();
        // Half of the room, but one passage if there is any way.
        let for_files = left.min((room / 2).max(estimate_tokens(2 * passages::MAX_BYTES)));
        let chosen = match has_files {
            true => self.choose_context(run, tries, setting, shown.clone(), for_files).await?,
            false => Vec::new(),
        };
        shown.extend(chosen.iter().cloned());
        // Neither may pass unnoticed: some servers cut a long prompt short without a word.
        let attached: Vec<_> = setting.new_attachments().filter(|document| document.passages > 0).collect();
        let unseen = |document: &&Document| shown.iter().all(|excerpt| excerpt.document != document.id);
        let question_too_long = limits.window < ROOMY_WINDOW && fixed > limits.window * 3 / 2;
        if question_too_long || !attached.is_empty() && attached.iter().all(unseen) {
            let message = "The question and its files are more than this model can take. Shorten it, or choose a larger model.";
            return Err(Fault::new(Code::ContextOverflow, message));
        }

        let whole = |document: &Document| shown.iter().any(|excerpt| excerpt.is_all_of(document));
        let mut gate = Gate::default();
        if limits.tools
            && has_files
            && (limits.window >= ROOMY_WINDOW || !setting.documents.iter().all(whole))
        {
            let max_passages =
                (room / 4 / estimate_tokens(passages::MAX_BYTES)).clamp(1, MAX_PASSAGES_FROM_A_TOOL) as u32;
            let (conversation, scope) = (setting.conversation.clone(), setting.scope.clone());
            gate = Files {
                db: self.db.clone(),
                library: self.library.clone(),
                conversation,
                scope,
                max_passages,
            }
            .grant(gate);
        }
        let (turn, pictures) = (setting.clone(), pictures.clone());
        let question = self
            .db
            .read(move |db| prompt::question(db, &turn.conversation, &turn.question, &chosen, &pictures))
            .await?;
        let history = history.into_messages(!gate.specs().is_empty());
        Ok((std::iter::once(system).chain(history).chain([question]).collect(), gate))
    }

    /// A step, so that a resumed run asks the same question.
    async fn choose_context(
        &self,
        run: &Run,
        tries: u32,
        setting: &Arc<Setting>,
        shown: Vec<Excerpt>,
        tokens: usize,
    ) -> Result<Vec<Excerpt>> {
        let setting = setting.clone();
        run.step(&format!("{CONTEXT_STEP}-{tries}"), StepKind::Context, async |_| {
            let conversation = setting.conversation.clone();
            let attached: Vec<_> =
                setting.question.details.attachments.iter().map(|file| file.document.clone()).collect();
            let chosen = context::choose(&self.db, &self.library, &setting, &shown, tokens).await?;
            let number = move |tx: &Tx| {
                // File 1 is the first one attached, whichever is shown first.
                for id in &attached {
                    excerpts::number(tx, &conversation, id)?;
                }
                excerpts::number_all(tx, &conversation, &chosen).map(|()| chosen)
            };
            self.db.write(number).await
        })
        .await
    }
}
