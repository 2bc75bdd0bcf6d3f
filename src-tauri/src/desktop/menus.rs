//! The tray's menu and macOS's menu bar, kept in the user's language.

use std::pin::pin;
use std::sync::Arc;

use baleen_runtime::Notice;
use baleen_store::Topic;
use futures_util::StreamExt;
use tauri::menu::{Menu, MenuBuilder, MenuEvent, MenuItemBuilder, SubmenuBuilder, WINDOW_SUBMENU_ID};
use tauri::{AppHandle, Manager, Wry};
use tokio::task::block_in_place;

use super::{tray, window};
use crate::link::Link;
use crate::words::Words;

const OPEN: &str = "open";
const NEW_CHAT: &str = "new_chat";
const SETTINGS: &str = "settings";
const QUIT: &str = "quit";

pub fn act(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        OPEN => window::reveal(app),
        NEW_CHAT => open_page(app, "location.hash = '#/'"),
        SETTINGS => open_page(app, "location.hash = '#/settings'"),
        QUIT => app.exit(0),
        _ => {}
    }
}

/// Not an event, because a page that has never been on screen listens to none.
fn open_page(app: &AppHandle, script: &'static str) {
    let _ = window::find(app).map(|window| window.eval(script));
    window::reveal(app);
}

/// Never ends.
pub async fn keep_current(app: &AppHandle) {
    let link = app.state::<Arc<Link>>().inner().clone();
    let (mut notices, mut shown) = (pin!(link.clone().notices()), None);
    loop {
        let words = Words::of_user(&link).await;
        if shown.replace(words) != Some(words) {
            block_in_place(|| show(app, words));
        }
        while !matches!(
            notices.next().await,
            Some(Notice::Reset | Notice::Changed { topic: Topic::Settings, .. })
        ) {}
    }
}

/// Waits for the main thread.
fn show(app: &AppHandle, words: Words) {
    if cfg!(target_os = "macos") {
        let _ = menu_bar(app, words).and_then(|menu| app.set_menu(menu));
    }
    // With no session bus there is no tray, and closing the window quits.
    let _ = tray_menu(app, words).and_then(|menu| tray::show(app, menu));
}

fn tray_menu(app: &AppHandle, words: Words) -> tauri::Result<Menu<Wry>> {
    MenuBuilder::new(app)
        .text(OPEN, words.say("Open Baleen", "打开 Baleen"))
        .text(NEW_CHAT, words.say("New chat", "新对话"))
        .text(SETTINGS, words.say("Settings", "设置"))
        .separator()
        .text(QUIT, words.say("Quit Baleen", "退出 Baleen"))
        .build()
}

/// On macOS, copying and pasting work only through this menu's shortcuts.
fn menu_bar(app: &AppHandle, words: Words) -> tauri::Result<Menu<Wry>> {
    let item = |id, text, keys| MenuItemBuilder::with_id(id, text).accelerator(keys).build(app);
    let baleen = SubmenuBuilder::new(app, "Baleen")
        .about_with_text(words.say("About Baleen", "关于 Baleen"), None)
        .separator()
        .item(&item(SETTINGS, words.say("Settings…", "设置…"), "Cmd+,")?)
        .separator()
        .services_with_text(words.say("Services", "服务"))
        .separator()
        .hide_with_text(words.say("Hide Baleen", "隐藏 Baleen"))
        .hide_others_with_text(words.say("Hide Others", "隐藏其他"))
        .show_all_with_text(words.say("Show All", "全部显示"))
        .separator()
        .quit_with_text(words.say("Quit Baleen", "退出 Baleen"))
        .build()?;
    let file = SubmenuBuilder::new(app, words.say("File", "文件"))
        .item(&item(NEW_CHAT, words.say("New Chat", "新对话"), "Cmd+N")?)
        .separator()
        .close_window_with_text(words.say("Close Window", "关闭窗口"))
        .build()?;
    let edit = SubmenuBuilder::new(app, words.say("Edit", "编辑"))
        .undo_with_text(words.say("Undo", "撤销"))
        .redo_with_text(words.say("Redo", "重做"))
        .separator()
        .cut_with_text(words.say("Cut", "剪切"))
        .copy_with_text(words.say("Copy", "拷贝"))
        .paste_with_text(words.say("Paste", "粘贴"))
        .select_all_with_text(words.say("Select All", "全选"))
        .build()?;
    let window = SubmenuBuilder::with_id(app, WINDOW_SUBMENU_ID, words.say("Window", "窗口"))
        .minimize_with_text(words.say("Minimize", "最小化"))
        .maximize_with_text(words.say("Zoom", "缩放"))
        .fullscreen_with_text(words.say("Enter Full Screen", "进入全屏幕"))
        .build()?;
    Menu::with_items(app, &[&baleen, &file, &edit, &window])
}
