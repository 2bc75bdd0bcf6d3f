//! One call to a model, as a step of a run.

use baleen_models::{Delta, Door, Origin, Reply, Request};
use baleen_runs::{Channel, Run, StepKind};
use baleen_store::{Code, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) struct Call<'a> {
    pub door: &'a Door,
    /// The run and its step are added to the payer.
    pub origin: &'a Origin,
    pub request: Request<'a>,
    /// Whether the reply is part of the run's answer. Reasoning is shown either way.
    pub shown: bool,
}

impl Call<'_> {
    /// Logs what `keep` makes of the reply. Waits for the network, for as long as that takes.
    pub async fn step<T: Serialize + DeserializeOwned>(
        &self,
        run: &Run,
        step: &str,
        keep: impl Fn(Reply) -> Result<T>,
    ) -> Result<T> {
        let mut origin = self.origin.clone();
        (origin.payer.run, origin.payer.step) = (Some(run.id().into()), Some(step.into()));
        let (origin, keep) = (&origin, &keep);
        loop {
            let what = StepKind::Model { model: self.request.model.into() };
            let asking = run.step(step, what, |mut attempt| async move {
                let tell = move |delta: Delta| match delta {
                    Delta::Reasoning(text) => attempt.write(Channel::Reasoning, text),
                    Delta::Answer(text) if self.shown => attempt.write(Channel::Answer, text),
                    Delta::Answer(_) => {}
                };
                keep(self.door.complete(origin.clone(), Request { ..self.request }, tell).await?)
            });
            match asking.await {
                Err(fault) if fault.code == Code::Network => {
                    run.wait(fault, self.door.wait_for_network()).await?
                }
                outcome => return outcome,
            }
        }
    }
}
