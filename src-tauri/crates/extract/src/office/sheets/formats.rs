//! How a cell's number is written, going by its format.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::date;
use ssfmt::ast::{DatePart, DigitPlaceholder, FormatPart};
use ssfmt::{FormatOptions, NumberFormat};

const DAY_SECONDS: i64 = 86_400;
/// The day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;
/// Excel counts a 29 February 1900, which never was.
const FALSE_LEAP_DAY: i64 = 60;

#[derive(Clone)]
pub(in crate::office) enum Format {
    /// Also any format that only rounds or groups the digits.
    General,
    Date,
    Time,
    Elapsed,
    /// A time with parts of a second.
    Stopwatch,
    /// One that changes what the number says: a percentage, a currency, a unit or leading zeros.
    Shown(NumberFormat),
}

impl Format {
    pub fn of_code(code: &str) -> Self {
        let Ok(format) = NumberFormat::parse(code) else { return Self::General };
        let parts = &format.sections()[0].parts;
        let has = |test: fn(&FormatPart) -> bool| parts.iter().any(test);
        let leading_zeros =
            parts.iter().take_while(|part| matches!(part, FormatPart::Digit(DigitPlaceholder::Zero)));
        if has(|part| matches!(part, FormatPart::Elapsed(_))) {
            Self::Elapsed
        } else if has(|part| matches!(part, FormatPart::DatePart(part) if !is_of_clock(part))) {
            Self::Date
        } else if has(|part| matches!(part, FormatPart::DatePart(DatePart::SubSecond(_)))) {
            Self::Stopwatch
        } else if has(FormatPart::is_date_part) {
            Self::Time
        } else if has(adds_meaning) || leading_zeros.count() > 1 {
            Self::Shown(format)
        } else {
            Self::General
        }
    }

    fn built_in(id: u32) -> Self {
        match id {
            // From 27 on they differ with the language.
            14..=17 | 22 | 27..=31 | 36 | 50..=54 | 57 | 58 | 71..=74 | 77 | 81 => Self::Date,
            18..=21 | 32..=35 | 45 | 55 | 56 | 75 | 76 | 78 => Self::Time,
            47 | 80 => Self::Stopwatch,
            46 | 79 => Self::Elapsed,
            _ => ssfmt::format_code_from_id(id).map_or(Self::General, Self::of_code),
        }
    }

    pub fn show(&self, number: f64, from_1904: bool) -> String {
        let seconds = (number * DAY_SECONDS as f64).round() as i64;
        match self {
            Self::Shown(format) => {
                let show = |number| format.format(number, &FormatOptions::default());
                match show(number) {
                    // Accounts show zero as a dash.
                    shown if !shown.contains(|c: char| c.is_ascii_digit()) => general(number),
                    // Only its colour says that it is a loss.
                    shown if number < 0.0 && shown.trim() == show(-number).trim() => {
                        format!("-{}", shown.trim())
                    }
                    shown => shown,
                }
            }
            _ if !(0.0..END_OF_DATES).contains(&number) => general(number),
            Self::General => general(number),
            Self::Elapsed => clock(seconds),
            Self::Stopwatch if number < 1.0 => {
                let millis = (number * DAY_SECONDS as f64 * 1000.0).round() as i64;
                format!("{}.{:03}", clock(millis / 1000), millis % 1000)
            }
            Self::Time if seconds < DAY_SECONDS => clock(seconds),
            Self::Date if seconds < DAY_SECONDS && !from_1904 => clock(seconds),
            Self::Date | Self::Time | Self::Stopwatch => {
                moment(seconds, from_1904).unwrap_or_else(|| general(number))
            }
        }
    }
}

/// A workbook's formats, by the number of a cell's style.
#[derive(Default)]
pub(super) struct Formats {
    defined: HashMap<u32, Format>,
    /// The format of each style, and whether its font is crossed out.
    of_styles: Vec<(u32, bool)>,
    pub from_1904: bool,
}

impl Formats {
    pub fn define(&mut self, id: u32, code: &str) {
        self.defined.insert(id, Format::of_code(code));
    }

    pub fn add_style(&mut self, format: u32, is_struck: bool) {
        self.defined.entry(format).or_insert_with(|| Format::built_in(format));
        self.of_styles.push((format, is_struck));
    }

    pub fn is_struck(&self, style: usize) -> bool {
        self.of_styles.get(style).is_some_and(|&(_, is_struck)| is_struck)
    }

    pub fn show(&self, number: f64, style: usize) -> String {
        let format = self.of_styles.get(style).and_then(|(id, _)| self.defined.get(id));
        format.unwrap_or(&Format::General).show(number, self.from_1904)
    }
}

fn is_of_clock(part: &DatePart) -> bool {
    use DatePart::*;
    matches!(part, Hour | Hour2 | Minute | Minute2 | Second | Second2 | SubSecond(_))
}

fn adds_meaning(part: &FormatPart) -> bool {
    match part {
        FormatPart::Percent => true,
        FormatPart::Locale(locale) => locale.currency.as_ref().is_some_and(|sign| !sign.is_empty()),
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => !text.trim().is_empty(),
        _ => false,
    }
}

/// To Excel's 15 digits, which hide the noise of binary fractions.
fn general(number: f64) -> String {
    let is_extreme = number != 0.0 && !(1e-9..1e21).contains(&number.abs());
    let plain = if is_extreme { format!("{number:e}") } else { number.to_string() };
    if plain.len() <= 16 || !plain.contains('.') {
        return plain;
    }
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if is_extreme { format!("{rounded:e}") } else { rounded.to_string() }
}

fn clock(seconds: i64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn moment(seconds: i64, from_1904: bool) -> Option<String> {
    let (days, time) = (seconds / DAY_SECONDS, seconds % DAY_SECONDS);
    let epoch = match days {
        _ if from_1904 => date(1904, 1, 1),
        ..FALSE_LEAP_DAY => date(1899, 12, 31),
        _ => date(1899, 12, 30),
    };
    let day = epoch.checked_add(SignedDuration::from_hours(24 * days)).ok()?;
    Some(if time == 0 { day.to_string() } else { format!("{day} {}", clock(time)) })
}
