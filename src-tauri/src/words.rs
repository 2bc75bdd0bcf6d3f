//! What the shell says outside the page, in the language that the page uses.

use baleen_runtime::News;
use serde_json::Value;

use crate::link::Link;

#[derive(Clone, Copy, PartialEq)]
pub struct Words {
    chinese: bool,
}

impl Words {
    pub fn of_system() -> Self {
        Self { chinese: sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) }
    }

    pub async fn of_user(link: &Link) -> Self {
        let settings = async { link.reach().await?.ask::<Value>("settings.get", Value::Null).await };
        match settings.await.unwrap_or_default()["preferences"]["language"].as_str() {
            Some("en") => Self { chinese: false },
            Some("zh") => Self { chinese: true },
            _ => Self::of_system(),
        }
    }

    pub fn say<T>(self, english: T, chinese: T) -> T {
        if self.chinese { chinese } else { english }
    }

    pub fn news(self, news: News) -> String {
        match news {
            News::Answered => self.say("Your answer is ready.", "回答已完成。").into(),
            News::AnswerFailed => self.say("The answer could not be finished.", "回答未能完成。").into(),
            News::Imported { failed: 0 } => self.say("The import has finished.", "导入已完成。").into(),
            News::Imported { failed } => {
                let files = if failed == 1 { "file" } else { "files" };
                self.say(
                    format!("The import has finished. {failed} {files} could not be read."),
                    format!("导入已完成，有 {failed} 个文件无法读取。"),
                )
            }
            News::ImportFailed => self.say("The import could not be finished.", "导入未能完成。").into(),
        }
    }
}
