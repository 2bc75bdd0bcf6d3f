//! Runs the scripted provider until standard input closes. The first line of output is its URL.

use baleen_testkit::Provider;
use tokio::io;

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let provider = Provider::start().await;
    println!("{}", provider.url());
    io::copy(&mut io::stdin(), &mut io::sink()).await.map(drop)
}
