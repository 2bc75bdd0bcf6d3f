//! One process owns the data folder, and everyone else finds it.

use baleen_testkit::Reply;
use futures_util::future::join_all;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn any_number_of_commands_may_start_at_once_while_serve_comes_and_goes() {
    let home = Home::new().await;
    let files: Vec<_> = (0..12).map(|n| home.file(&format!("{n}.txt"), format!("shared word{n}"))).collect();
    for round in 0..3 {
        let commands = files.iter().flat_map(|file| {
            [vec!["add", file, &files[0], "--project", "P"], vec!["ask", "Hi"], vec!["search", "x"]]
        });
        let all = join_all(commands.map(async |arguments| home.run(&arguments).await));
        let (results, server) =
            tokio::join!(all, async { if round == 1 { Some(home.serve().await) } else { None } });
        results.iter().for_each(|ran| assert!(ran.ok, "round {round}: {}", ran.err));
        if let Some(server) = server {
            server.kill().await;
        }
    }
    assert_eq!(list(&home.call("projects.list", json!({})).await["items"]).len(), 1);
    assert_eq!(
        each(&home.call("documents.list", json!({"project": "P"})).await["items"], "state"),
        ["ready"; 12]
    );
    assert_eq!(list(&home.call("conversations.list", json!({})).await["items"]).len(), 36);
}

#[tokio::test]
async fn a_background_owner_opens_no_port_and_is_gone_with_its_command() {
    let home = Home::new().await;
    let status = home.call("app.status", json!({})).await;
    assert_eq!((&status["host"], &status["port"]["state"]), (&json!("background"), &json!("off")));
    std::fs::File::open(home.data().join("owner.lock")).unwrap().try_lock().unwrap();
}

#[tokio::test]
async fn an_answer_under_way_follows_the_hand_over_to_serve() {
    let home = Home::new().await;
    home.provider.script([Reply::text("First try, lost").stall_after(2), Reply::text("Second try.")]);
    let asking = home.command(&["ask", "Hi"]).spawn().unwrap();
    home.provider.request(0).await;
    let _server = home.serve().await;
    assert_eq!(finish(asking).await.out, "Second try.\n");
    assert_eq!(home.call("app.status", json!({})).await["host"], "server");
    assert_eq!(home.provider.requests().len(), 2);
}

#[tokio::test]
async fn serve_fails_clearly_on_a_held_folder_or_a_taken_port() {
    let home = Home::new().await;
    let server = home.serve().await;
    assert_has(home.run(&["serve"]).await.failure(), "running on");
    let port = server.url.rsplit(':').next().unwrap();
    assert_has(
        Home::new().await.run(&["serve", "--port", port]).await.failure(),
        &format!("Another program uses port {port}"),
    );
}

#[tokio::test]
async fn a_folder_with_a_long_path_works() {
    let home = Home::new().await;
    let deep = home.data().join("很长的名字".repeat(12));
    assert!(home.env("BALEEN_DATA_DIR", deep.to_str().unwrap()).run(&["ask", "Hi"]).await.ok);
}

#[cfg(unix)]
#[tokio::test]
async fn ctrl_c_stops_the_answer_and_sigterm_only_suspends_it() {
    let home = Home::new().await;
    home.provider.script([Reply::text("one two").stall_after(1), Reply::text("one two").stall_after(1)]);
    let asking = home.command(&["ask", "Hi"]).spawn().unwrap();
    home.provider.request(0).await;
    signal(&asking, "INT").await;
    assert_has(finish(asking).await.failure(), "Stopped");
    assert_eq!(each(&home.call("runs.list", json!({})).await["items"], "state"), ["cancelled"]);

    let server = home.serve().await;
    let turn = server.call("chat.send", json!({"text": "Hi"})).await;
    home.provider.request(1).await;
    server.terminate().await;
    assert_eq!(home.serve().await.answer(&turn).await["state"], "done");
}

#[tokio::test]
async fn a_question_never_goes_out_on_another_processes_key() {
    let home = Home::new().await;
    let with_other_key =
        || home.command(&["ask", "Second"]).env("DEEPSEEK_API_KEY", "sk-other").spawn().unwrap();
    home.provider.script([Reply::text("one two").hold_after(1)]);
    let first = home.command(&["ask", "First"]).spawn().unwrap();
    home.provider.request(0).await;
    let second = with_other_key();
    assert!(home.run(&["search", "x"]).await.ok);
    home.provider.release();
    assert!(finish(first).await.ok);
    assert_has(finish(second).await.failure(), "did not accept the API key");

    let _server = home.serve().await;
    assert_has(finish(with_other_key()).await.failure(), "not with this DEEPSEEK_API_KEY");
}
