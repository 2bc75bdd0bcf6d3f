use std::sync::Arc;

use baleen_runs::{
    Channel, Driver, Ending, Event, NewRun, Piece, Run, RunState, Runs, SCHEMA, StepKind, Transcript,
};
use baleen_store::{Db, Feed, Folder, Result, Tx, utf16_len};
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tokio::sync::{broadcast, mpsc};

const STEPS: usize = 4;

/// Writes "ab" in each step, and hangs between the letters of step `hang_at`.
#[derive(Clone)]
struct Scribe {
    hang_at: Option<usize>,
    hanging: mpsc::UnboundedSender<()>,
    finished: Arc<Mutex<Vec<usize>>>,
    settled: Arc<Mutex<Vec<RunState>>>,
}

impl Driver for Scribe {
    fn drive<'a>(&'a self, run: &'a Run) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for step in 0..STEPS {
                let work = async |mut attempt: baleen_runs::Attempt| {
                    attempt.write(Channel::Answer, "a");
                    if self.hang_at == Some(step) {
                        self.hanging.send(()).unwrap();
                        std::future::pending::<()>().await;
                    }
                    attempt.write(Channel::Answer, "b");
                    self.finished.lock().push(step);
                    Ok(step)
                };
                assert_eq!(run.step(&step.to_string(), StepKind::Context, work).await?, step);
            }
            Ok(())
        })
    }

    fn settle(&self, _: &Tx, ending: &Ending) -> Result<()> {
        self.settled.lock().push(ending.state);
        Ok(())
    }
}

/// Suspends a run in each of `stops`, then cancels it or lets it finish.
async fn interrupt(stops: Vec<usize>, cancel: bool) {
    let dir = tempfile::tempdir().unwrap();
    let db = Db::open(&Folder::at(dir.path()).unwrap(), &[SCHEMA], Feed::default()).unwrap();
    let (hanging, mut hung) = mpsc::unbounded_channel();
    let scribe = Scribe { hang_at: None, hanging, finished: Arc::default(), settled: Arc::default() };
    let supervisor = |hang_at| {
        // So small that watchers fall behind and must catch up from the log.
        let runs = Runs::new(db.clone(), broadcast::channel(2).0);
        runs.register("scribe", Scribe { hang_at, ..scribe.clone() });
        runs
    };
    let stopped = supervisor(None);
    stopped.stop().await;
    let id =
        db.write(move |tx| stopped.start(tx, NewRun { kind: "scribe", ..NewRun::default() })).await.unwrap();
    for &stop in &stops {
        let runs = supervisor(Some(stop));
        runs.resume_all().await.unwrap();
        hung.recv().await;
        runs.stop().await;
    }
    let runs = supervisor(None);
    if cancel {
        runs.cancel(&id).await.unwrap();
    }
    let entries: Vec<_> = runs.watch(&id, 0).try_collect().await.unwrap();

    let numbered: Vec<_> = entries.iter().filter(|entry| entry.seq.is_some()).cloned().collect();
    assert_eq!(numbered, runs.events(&id, 0).await.unwrap().1);
    assert!(numbered.iter().zip(1..).all(|(entry, seq)| entry.seq == Some(seq)));
    let mut transcript = Transcript::default();
    for entry in &entries {
        if let Event::Text(piece) = &entry.event {
            transcript.add(piece);
        }
    }
    let (done, state) = if cancel {
        (stops.last().copied().unwrap_or(0), RunState::Cancelled)
    } else {
        (STEPS, RunState::Done)
    };
    let partial = (cancel && !stops.is_empty()).then_some("a");
    assert_eq!(
        transcript.text(Channel::Answer),
        vec!["ab"; done].into_iter().chain(partial).collect::<Vec<_>>().join("\n\n")
    );
    assert_eq!(*scribe.finished.lock(), (0..done).collect::<Vec<_>>());
    assert_eq!(runs.cancel(&id).await.unwrap().state, state);
    assert_eq!(*scribe.settled.lock(), [state]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn wherever_a_run_is_interrupted_each_step_finishes_once(mut stops in vec(0..STEPS, 0..4), cancel: bool) {
        stops.sort_unstable();
        tokio::runtime::Runtime::new().unwrap().block_on(interrupt(stops, cancel));
    }

    #[test]
    fn overlapping_pieces_give_the_text_once(text in vec("[a鲸🙂]", 1..30), strides in vec((0..4usize, 1..5usize), 30)) {
        let piece = |attempt, before: &[String], text: String| {
            Piece { step: "s".into(), attempt, channel: Channel::Answer, offset: utf16_len(&before.concat()), text }
        };
        let (mut transcript, mut fresh, mut end) = (Transcript::default(), String::new(), 0usize);
        transcript.add(&piece(1, &[], "an earlier attempt".into()));
        for (back, forward) in strides {
            let start = end.saturating_sub(back);
            end = (end + forward).min(text.len());
            fresh += transcript.add(&piece(2, &text[..start], text[start..end].concat()));
            transcript.add(&piece(1, &text[..end], "late".into()));
        }
        prop_assert_eq!((transcript.text(Channel::Answer), fresh), (text.concat(), text.concat()));
    }
}
