use std::time::{Duration, SystemTime};

use baleen_store::{Code, Db, Fault, Feed, Folder, Query, Schema, Snapshots, Topic};
use tempfile::TempDir;

const CREATE: &str = "CREATE TABLE notes (text TEXT)";
const FIRST: Schema = Schema { name: "notes", steps: &[CREATE] };
const SECOND: Schema = Schema { name: "notes", steps: &[CREATE, "UPDATE notes SET text = upper(text)"] };

async fn with_a_note() -> (TempDir, Folder) {
    let dir = TempDir::new().unwrap();
    let folder = Folder::at(dir.path()).unwrap();
    let db = Db::open(&folder, &[FIRST], Feed::default()).unwrap();
    db.write(|tx| tx.run("INSERT INTO notes VALUES ('kelp')", [])).await.unwrap();
    db.close().await.unwrap();
    (dir, folder)
}

async fn notes(folder: &Folder, schema: Schema) -> Result<Vec<String>, Fault> {
    let db = Db::open(folder, &[schema], Feed::default())?;
    let notes = db.read(|db| db.column("SELECT text FROM notes", [])).await;
    db.close().await.and(notes)
}

#[tokio::test]
async fn a_migration_runs_once_after_a_snapshot_of_the_old_data() {
    let (_dir, folder) = with_a_note().await;
    let snapshots = Snapshots::of(&folder);
    assert!(snapshots.list().unwrap().is_empty());
    assert_eq!(notes(&folder, SECOND).await.unwrap(), ["KELP"]);
    assert_eq!(notes(&folder, SECOND).await.unwrap(), ["KELP"]);
    assert!(notes(&folder, FIRST).await.unwrap_err().message.contains("newer Baleen"));

    let [before] = &snapshots.list().unwrap()[..] else { panic!("expected one snapshot") };
    snapshots.install(snapshots.prepare(Some(&before.name), &[]).unwrap()).unwrap();
    assert_eq!(notes(&folder, FIRST).await.unwrap(), ["kelp"]);
}

#[tokio::test]
async fn a_failing_migration_changes_nothing() {
    let (_dir, folder) = with_a_note().await;
    assert!(
        notes(&folder, Schema { name: "notes", steps: &[CREATE, "DELETE FROM notes", "NONSENSE"] })
            .await
            .is_err()
    );
    assert_eq!(notes(&folder, FIRST).await.unwrap(), ["kelp"]);
}

#[tokio::test]
async fn one_snapshot_is_taken_a_day_and_a_week_of_them_is_kept() {
    let (_dir, folder) = with_a_note().await;
    let (db, snapshots) = (Db::open(&folder, &[FIRST], Feed::default()).unwrap(), Snapshots::of(&folder));
    for day in 1..=9 {
        snapshots.keep_daily(&db).await.unwrap();
        snapshots.keep_daily(&db).await.unwrap();
        let taken = snapshots.list().unwrap();
        assert_eq!(taken.len(), day.min(7));
        let newest = folder.join("snapshots").join(&taken[0].name);
        let file = std::fs::File::options().write(true).open(&newest).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs((20 - day as u64) * 86_400)).unwrap();
        drop(file);
        std::fs::rename(&newest, newest.with_file_name(format!("daily-{day}.db"))).unwrap();
    }
    assert_eq!(snapshots.list().unwrap().last().unwrap().name, "daily-3.db");
}

#[tokio::test]
async fn only_a_sound_snapshot_from_the_list_is_restored() {
    let (_dir, folder) = with_a_note().await;
    let snapshots = Snapshots::of(&folder);
    std::fs::create_dir(folder.join("snapshots")).unwrap();
    std::fs::write(folder.join("snapshots/daily-1.db"), [1; 8192]).unwrap();
    assert!(snapshots.prepare(Some("daily-1.db"), &[]).unwrap_err().message.contains("damaged too"));
    assert_eq!(snapshots.prepare(Some("../baleen.db"), &[]).unwrap_err().code, Code::NotFound);
}

#[tokio::test]
async fn a_change_is_announced_only_if_it_commits() {
    let (_dir, folder) = with_a_note().await;
    let feed = Feed::default();
    let (mut changes, db) = (feed.subscribe(), Db::open(&folder, &[FIRST], feed).unwrap());
    for (id, outcome) in [("undone", Err(Fault::invalid("no"))), ("kept", Ok(()))] {
        let write = db.write(move |tx| {
            tx.run("INSERT INTO notes VALUES (?)", [id])?;
            tx.changed(Topic::Documents, Some(id));
            outcome
        });
        assert_eq!(write.await.is_ok(), id == "kept");
    }
    assert_eq!(changes.try_recv().unwrap().id.as_deref(), Some("kept"));
    db.close().await.unwrap();
    assert_eq!(notes(&folder, FIRST).await.unwrap(), ["kelp", "kept"]);
}
