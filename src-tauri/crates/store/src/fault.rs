use std::fmt::{self, Display};

use rusqlite::ErrorCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// What kind of failure it was. Programs match on these, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidInput,
    NotFound,
    Conflict,
    Unauthorized,
    Forbidden,
    TooLarge,
    NoModel,
    UnknownModel,
    ProviderKey,
    ProviderBalance,
    ProviderBusy,
    ProviderRefused,
    ProviderFailed,
    ProviderLoop,
    ContextOverflow,
    CapSpent,
    CapReserved,
    NoPrice,
    QueueFull,
    QueueTimeout,
    Network,
    StreamCut,
    StreamSilent,
    FileUnsupported,
    FileUnreadable,
    FileLocked,
    FileNoText,
    PdfiumMissing,
    ModelDownload,
    ModelUnusable,
    AddressRefused,
    LocalNetworkDenied,
    PortTaken,
    PairingRefused,
    Certificate,
    UpdateFailed,
    UpdateRefused,
    StorageDamaged,
    Storage,
    Internal,
}

impl Code {
    pub fn http_status(self) -> u16 {
        use Code::*;
        match self {
            InvalidInput | ContextOverflow | Certificate => 400,
            Unauthorized => 401,
            CapSpent | NoPrice => 402,
            Forbidden | AddressRefused | LocalNetworkDenied | PairingRefused => 403,
            NotFound | UnknownModel => 404,
            Conflict | PortTaken => 409,
            TooLarge => 413,
            FileUnsupported | FileUnreadable | FileLocked | FileNoText => 422,
            CapReserved => 429,
            PdfiumMissing | Storage | Internal => 500,
            ProviderKey | ProviderBalance | ProviderRefused | ProviderFailed | Network | StreamCut => 502,
            NoModel | ProviderBusy | QueueFull | QueueTimeout | StorageDamaged => 503,
            ModelDownload => 503,
            UpdateFailed | UpdateRefused => 502,
            ModelUnusable => 500,
            StreamSilent => 504,
            ProviderLoop => 508,
        }
    }
}

/// A failure, as every interface reports it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Fault {
    pub code: Code,
    /// One English line with the cause and the remedy.
    pub message: String,
    /// The specific part (a host, a file, the provider's own words), to follow a translated message.
    pub detail: Option<String>,
}

impl Fault {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), detail: None }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidInput, message)
    }

    pub fn not_found(kind: &str, id: &str) -> Self {
        Self::new(Code::NotFound, format!("There is no {kind} \"{id}\".")).detail(id)
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::new(Code::Internal, format!("Baleen hit an internal error: {cause}")).detail(cause.to_string())
    }

    pub(crate) fn damaged(cause: impl Display) -> Self {
        let remedy = "Open the app to restore a snapshot, or run `baleen doctor`.";
        Self::new(Code::StorageDamaged, format!("The database is damaged ({cause}). {remedy}"))
            .detail(cause.to_string())
    }

    pub(crate) fn storage(cause: impl Display) -> Self {
        let remedy = "Check its free space and permissions.";
        Self::new(Code::Storage, format!("The data folder could not be used ({cause}). {remedy}"))
            .detail(cause.to_string())
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::damaged(error),
            Some(ErrorCode::ConstraintViolation | ErrorCode::Unknown) | None => Self::internal(error),
            Some(_) => Self::storage(error),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::storage(error)
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(error)
    }
}
