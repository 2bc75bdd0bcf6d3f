//! What kind of server the provider plays.

use serde::{Deserialize, Serialize};

/// The key that the provider accepts unless it is given another.
pub const API_KEY: &str = "sk-scripted";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// Refuses what DeepSeek refuses.
    Deepseek,
    /// A lenient OpenAI-compatible server.
    Compatible,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub id: String,
    /// Listed by `/models` and enforced, at four bytes of request a token.
    pub context_window: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub dialect: Dialect,
    /// `None` accepts any key, or none.
    pub api_key: Option<String>,
    pub models: Vec<Model>,
    /// Answers 400 to a request that offers tools.
    pub refuse_tools: bool,
    /// Answers 402 to every completion, and says so at `/user/balance`.
    pub empty_balance: bool,
}

impl Config {
    pub fn deepseek() -> Self {
        Self {
            dialect: Dialect::Deepseek,
            api_key: Some(API_KEY.to_owned()),
            ..Self::compatible(&["deepseek-flash", "deepseek-v4-pro"])
        }
        .context_window(1_048_576)
    }

    pub fn compatible(models: &[&str]) -> Self {
        Self {
            dialect: Dialect::Compatible,
            api_key: None,
            models: models.iter().map(|&id| Model { id: id.to_owned(), context_window: None }).collect(),
            refuse_tools: false,
            empty_balance: false,
        }
    }

    pub fn api_key(self, key: &str) -> Self {
        Self { api_key: Some(key.to_owned()), ..self }
    }

    pub fn context_window(mut self, tokens: u64) -> Self {
        for model in &mut self.models {
            model.context_window = Some(tokens);
        }
        self
    }

    pub fn refuse_tools(self) -> Self {
        Self { refuse_tools: true, ..self }
    }

    pub fn empty_balance(self) -> Self {
        Self { empty_balance: true, ..self }
    }

    pub(crate) fn is_deepseek(&self) -> bool {
        self.dialect == Dialect::Deepseek
    }

    pub(crate) fn model(&self, id: &str) -> Option<&Model> {
        let id = if self.is_deepseek() && id == "deepseek-v4-flash" { "deepseek-flash" } else { id };
        self.models.iter().find(|model| model.id == id)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::deepseek()
    }
}
