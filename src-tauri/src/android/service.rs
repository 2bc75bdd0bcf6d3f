//! Keeps the foreground service in step with the runtime's duty.

use std::pin::pin;
use std::sync::Arc;

use baleen_runtime::phone::{Duty, Work};
use baleen_store::{blocking, report};
use futures_util::StreamExt;

use super::{device, permissions};
use crate::link::Link;
use crate::words::Words;

pub async fn follow_duties(link: Arc<Link>) {
    // The first notice comes once the runtime is open, however many tries that takes.
    pin!(link.clone().notices()).next().await;
    let Ok(runtime) = link.runtime().await else { return };
    let mut duties = pin!(runtime.duties());
    while let Some(Duty { work, port_is_open }) = duties.next().await {
        let words = Words::of_user(&link).await;
        let text = match work {
            Some(Work::Running) => words.say("Working…", "正在处理…"),
            Some(Work::Waiting) => words.say("Waiting for the network…", "正在等待网络…"),
            None if port_is_open => {
                words.say("Serving other apps on this phone", "正在为本机其他应用提供服务")
            }
            None => {
                report(blocking(device::stop_running).await);
                continue;
            }
        };
        permissions::ask_to_notify();
        report(blocking(move || device::keep_running(text, port_is_open, work == Some(Work::Running))).await);
    }
}
