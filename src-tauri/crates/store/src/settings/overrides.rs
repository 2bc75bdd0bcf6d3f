use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Fault, Result, Settings, from_json};

#[derive(Clone, Copy)]
enum Spelling {
    Text,
    Switch,
    List,
    Json,
}

/// Each variable, the setting that it fixes, and how its value is written.
const VARIABLES: &[(&str, &str, Spelling)] = &[
    ("AUTH_ALLOWED_HOSTS", "allowed_hosts", Spelling::List),
    ("AUTH_DISABLED", "auth_disabled", Spelling::Switch),
    ("AUTH_TOKEN", "auth_token", Spelling::Text),
    ("BALEEN_FALLBACKS", "fallbacks", Spelling::List),
    ("BALEEN_LAN_ADDRESS", "lan_address", Spelling::Text),
    ("BALEEN_MODEL_DIR", "model_dir", Spelling::Text),
    ("BALEEN_PORT", "port", Spelling::Json),
    ("BALEEN_PROVIDERS", "environment_providers", Spelling::Json),
    ("BALEEN_SECRETS", "secret_storage", Spelling::Text),
    ("BALEEN_TLS_CERT", "tls_certificate", Spelling::Text),
    ("BALEEN_TLS_KEY", "tls_key", Spelling::Text),
    ("DEEPSEEK_API_KEY", "deepseek_api_key", Spelling::Text),
    ("DEEPSEEK_BASE_URL", "deepseek_base_url", Spelling::Text),
    ("DEEPSEEK_TIMEOUT_SECONDS", "idle_timeout_seconds", Spelling::Json),
    ("EMBEDDING_MODEL", "embedding_model", Spelling::Text),
    ("FETCH_ALLOWED_HOSTS", "fetch_allowed_hosts", Spelling::List),
    ("HF_ENDPOINT", "model_hub", Spelling::Text),
    ("OCR_FORMULA_CMD", "ocr_formula_cmd", Spelling::Text),
    ("OCR_MAX_IMAGE_PIXELS", "ocr_max_image_pixels", Spelling::Json),
    ("OCR_MODE", "ocr_mode", Spelling::Text),
    ("OCR_PDF_DPI", "ocr_pdf_dpi", Spelling::Json),
    ("OLLAMA_BASE_URL", "ollama_base_url", Spelling::Text),
    ("OLLAMA_ENABLED", "ollama_enabled", Spelling::Switch),
    ("OTEL_EXPORTER_OTLP_ENDPOINT", "otlp_endpoint", Spelling::Text),
    ("OTEL_EXPORTER_OTLP_HEADERS", "otlp_headers", Spelling::List),
    ("SCHEDULER_ACQUIRE_TIMEOUT_SECONDS", "acquire_timeout_seconds", Spelling::Json),
    ("SCHEDULER_MAX_CONCURRENCY", "max_concurrency", Spelling::Json),
    ("SCHEDULER_MAX_QUEUE_DEPTH", "max_queue_depth", Spelling::Json),
    ("SCHEDULER_RATE_BURST", "rate_burst", Spelling::Json),
    ("SCHEDULER_RATE_PER_SECOND", "rate_per_second", Spelling::Json),
    ("UPLOAD_FILE_MAX_BYTES", "upload_max_bytes", Spelling::Json),
];

/// Settings from the environment and flags. They outrank saved ones and are never written to disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Overrides(Map<String, Value>);

impl Overrides {
    pub fn from_environment() -> Result<Self> {
        VARIABLES.iter().try_fold(Self::default(), |overrides, &(variable, key, spelling)| {
            match std::env::var(variable).unwrap_or_default().trim() {
                "" => Ok(overrides),
                text => overrides.with(
                    key,
                    spelling.read(text).map_err(|cause| wrong(variable, cause))?,
                    variable,
                ),
            }
        })
    }

    /// Fixes one setting. `source` is the variable or flag to name if the value is wrong.
    pub fn with(mut self, key: &str, value: Value, source: &str) -> Result<Self> {
        from_json::<Settings>(json!({ key: value }))
            .map_err(|fault| wrong(source, fault.message.trim_start_matches(key).trim_start_matches(": ")))?;
        self.0.insert(key.into(), value);
        Ok(self)
    }

    pub fn fixes(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// These values over the defaults.
    pub fn settings(&self) -> Result<Settings> {
        from_json(Value::Object(self.0.clone()))
    }

    pub(super) fn values(&self) -> &Map<String, Value> {
        &self.0
    }
}

impl Spelling {
    fn read(self, text: &str) -> Result<Value, &'static str> {
        match self {
            Self::Text => Ok(text.into()),
            Self::List => Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()),
            Self::Json if text.starts_with(['[', '{']) => {
                serde_json::from_str(text).or(Err("it is not valid JSON"))
            }
            Self::Json => Ok(serde_json::from_str(text).unwrap_or_else(|_| text.into())),
            Self::Switch => match text.to_lowercase().as_str() {
                "1" | "true" | "yes" | "on" => Ok(true.into()),
                "0" | "false" | "no" | "off" => Ok(false.into()),
                _ => Err("expected 1 or 0"),
            },
        }
    }
}

fn wrong(source: &str, cause: &str) -> Fault {
    Fault::invalid(format!("{source} has a wrong value: {}. Mend or unset it.", cause.trim_end_matches('.')))
}
