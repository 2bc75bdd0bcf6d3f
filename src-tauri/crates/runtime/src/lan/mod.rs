//! Other devices on the network: the names by which they reach Baleen, the certificates that make
//! that HTTPS, and their pairing.

mod authority;
mod certificates;
mod devices;
mod invitation;
pub mod names;
mod own_certificate;

pub use certificates::Certificates;
pub use devices::{Device, Devices, Paired};
pub use own_certificate::OwnCertificate;
