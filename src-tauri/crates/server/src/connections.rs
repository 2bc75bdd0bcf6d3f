//! Accepts connections and serves each on a task of its own.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::serve::Listener;
use baleen_runtime::Runtime;
use futures_util::task::AtomicWaker;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use crate::site::Arrival;
use crate::tls;

/// How long answers under way may go on once the runtime is stopping.
const GRACE: Duration = Duration::from_secs(3);
/// Longer than clients keep an unused connection, so that none is closed as a request sets out.
const IDLE_LIFETIME: Duration = Duration::from_secs(15 * 60);
/// The most that is held for a caller who reads slowly.
const MAX_BUFFER_BYTES: usize = 256 << 10;
/// How often a connection may go round again before other tasks get their turn.
const MAX_ROUNDS: u32 = 8;

/// After `close` no connection is accepted, and the open ones finish their requests.
pub(crate) async fn accept(mut listener: TcpListener, runtime: Runtime, close: CancellationToken) {
    let site = Arc::new((crate::router(runtime.clone(), close.clone()), runtime.clone()));
    while let Some((stream, peer)) = close.run_until_cancelled(Listener::accept(&mut listener)).await {
        // Each token should leave at once, and not wait to share a packet.
        drop(stream.set_nodelay(true));
        let (site, close) = (site.clone(), close.clone());
        runtime.connections.spawn(async move {
            let (wind_up, winding_up) = oneshot::channel();
            let cut_off = async {
                close.cancelled().await;
                let _ = wind_up.send(());
                site.1.stopping.cancelled().await;
                tokio::time::sleep(GRACE).await;
            };
            // An answer that is cut off is billed as it is dropped, before the ledger closes.
            tokio::select! {
                biased;
                () = without_self_wakes(serve(stream, peer, &site, winding_up)) => {}
                () = cut_off => {}
            }
        });
    }
}

async fn serve(
    stream: TcpStream,
    peer: SocketAddr,
    site: &(Router, Runtime),
    mut winding_up: oneshot::Receiver<()>,
) {
    let offered = tls::is_offered(&site.1.settings.get(), peer);
    let tls = offered
        && tokio::select! {
            asked = tokio::time::timeout(IDLE_LIFETIME, tls::is_asked_for(&stream)) => match asked {
                Ok(asked) => asked,
                Err(_) => return,
            },
            _ = &mut winding_up => return,
        };
    let arrival = Arrival { peer, tls };
    if !tls {
        return converse(stream, arrival, site, winding_up).await;
    }
    // On the heap, so that a plain connection's task stays small.
    let secured = async {
        if let Some(stream) = tls::accept(&site.1, stream).await {
            converse(stream, arrival, site, winding_up).await;
        }
    };
    Box::pin(secured).await
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite,
    arrival: Arrival,
    (router, runtime): &(Router, Runtime),
    winding_up: oneshot::Receiver<()>,
) {
    let respond = |request: hyper::Request<_>| async move {
        Ok::<_, Infallible>(crate::respond(runtime, router, arrival, request.map(Body::new)).await)
    };
    // A caller who stops reading would keep its place with the provider, and its share of a cap.
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(Duration::from_secs(runtime.settings.get().idle_timeout_seconds.get().into())));
    let connection = http1::Builder::new()
        .max_buf_size(MAX_BUFFER_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_LIFETIME)
        .serve_connection(TokioIo::new(Box::pin(stream)), service_fn(respond));
    let mut connection = pin!(connection);
    tokio::select! {
        biased;
        _ = &mut connection => return,
        _ = winding_up => connection.as_mut().graceful_shutdown(),
    }
    drop(connection.await);
}

/// hyper passes each request and chunk through channels whose two ends are in this one task. Tokio
/// would answer each such wake by rousing another thread, so the task goes round again instead.
async fn without_self_wakes(work: impl Future<Output = ()>) {
    let (mut work, wakes) = (pin!(work), Arc::new(Wakes::default()));
    let waker = Waker::from(wakes.clone());
    poll_fn(|cx| {
        wakes.task.register(cx.waker());
        for _ in 0..MAX_ROUNDS {
            wakes.state.swap(POLLING, Ordering::AcqRel);
            let outcome = work.as_mut().poll(&mut Context::from_waker(&waker));
            if wakes.state.swap(WAITING, Ordering::AcqRel) == POLLING || outcome.is_ready() {
                return outcome;
            }
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

const WAITING: u8 = 0;
const POLLING: u8 = 1;
const WOKEN: u8 = 2;

#[derive(Default)]
struct Wakes {
    state: AtomicU8,
    task: AtomicWaker,
}

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.state.swap(WOKEN, Ordering::AcqRel) == WAITING {
            self.task.wake();
        }
    }
}
