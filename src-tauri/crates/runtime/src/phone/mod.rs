//! What the Android app decides. Nothing here calls Android, so it is tested on any system.

mod duty;
mod network;
mod sent;
mod uploads;

pub use baleen_inference::spare_metered_networks;
pub use duty::{Duty, Work};
pub use network::{is_on_local_network, names_local_network};
pub use sent::Sent;
pub use uploads::{Part, Uploads};
