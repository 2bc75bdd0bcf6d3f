//! The one pairing code that is valid. It lives in memory, and works once.

use std::net::IpAddr;

use baleen_store::{Fault, Result};
use ring::rand::{SecureRandom, SystemRandom};

/// Crockford's, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LIFE_MS: i64 = 10 * 60 * 1000;
/// For each address, so that one noisy neighbour does not lock the user's phone out.
const TRIES_EACH: usize = 5;
/// Of 2^40 codes.
const TRIES_IN_ALL: usize = 100;

pub(super) struct Invitation {
    /// Hashes compare in constant time.
    hash: blake3::Hash,
    pub(super) expires_at: i64,
    missed_by: Vec<IpAddr>,
}

impl Invitation {
    /// The invitation and its code.
    pub(super) fn new(now: i64) -> Result<(Self, String)> {
        let mut bytes = [0; 8];
        SystemRandom::new().fill(&mut bytes).map_err(Fault::internal)?;
        let signs: String = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect();
        let invitation = Self { hash: hash(&signs), expires_at: now + LIFE_MS, missed_by: Vec::new() };
        Ok((invitation, format!("{}-{}", &signs[..4], &signs[4..])))
    }

    pub(super) fn accepts(&mut self, typed: &str, from: IpAddr, now: i64) -> bool {
        let own_misses = self.missed_by.iter().filter(|other| **other == from).count();
        if now >= self.expires_at || own_misses >= TRIES_EACH || self.missed_by.len() >= TRIES_IN_ALL {
            return false;
        }
        let right = hash(typed) == self.hash;
        self.missed_by.extend((!right).then_some(from));
        right
    }
}

/// Case, spaces, dashes and look-alikes make no difference.
fn hash(typed: &str) -> blake3::Hash {
    let signs =
        typed.chars().filter(|sign| sign.is_alphanumeric()).map(|sign| match sign.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            sign => sign,
        });
    blake3::hash(signs.collect::<String>().as_bytes())
}
