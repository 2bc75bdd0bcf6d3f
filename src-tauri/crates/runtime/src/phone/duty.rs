//! When the app must go on running out of sight, which costs a notification and the battery.

use baleen_runs::{Event, RunState};
use baleen_store::Topic;
use futures_util::Stream;

use crate::{Notice, PortState, Runtime};

/// The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Duty {
    pub work: Option<Work>,
    /// Other apps may call at any time.
    pub port_is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    /// The processor must stay awake.
    Running,
    /// For the network, which may take all night.
    Waiting,
}

impl Runtime {
    /// The present duty, and then each change of it.
    pub fn duties(&self) -> impl Stream<Item = Duty> + Send + use<> {
        let (runtime, notices) = (self.clone(), self.notices());
        async_stream::stream! {
            let mut last = None;
            for await notice in notices {
                let may_change = match notice {
                    Notice::Run { entry } => matches!(entry.event, Event::State { .. }),
                    Notice::Changed { topic, .. } => topic == Topic::Status,
                    Notice::Reset => true,
                };
                if may_change {
                    let duty = runtime.duty().await;
                    if last.replace(duty) != Some(duty) {
                        yield duty;
                    }
                }
            }
        }
    }

    async fn duty(&self) -> Duty {
        // Without the database, nothing runs.
        let states = async { self.services()?.runs.unfinished().await }.await.unwrap_or_default();
        let work = if states.contains(&RunState::Running) { Work::Running } else { Work::Waiting };
        Duty {
            work: (!states.is_empty()).then_some(work),
            port_is_open: matches!(*self.port.lock(), PortState::Listening { .. }),
        }
    }
}
