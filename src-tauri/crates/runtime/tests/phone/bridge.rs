//! No compiler sees both sides of JNI, and a mismatch would show only on a phone.

use std::collections::BTreeMap;

const RUST: &str = include_str!("../../../../src/android/device.rs");
const KOTLIN: &str = include_str!("../../../../../android/app/src/main/java/app/baleen/workspace/Device.kt");

fn descriptor(kotlin_type: &str) -> &'static str {
    match kotlin_type.trim() {
        "" => "V",
        "Boolean" => "Z",
        "Int" => "I",
        "Long" => "J",
        "ByteArray" => "[B",
        "String" => "Ljava/lang/String;",
        other => panic!("the bridge carries no {other}"),
    }
}

#[test]
fn rust_calls_exactly_the_methods_that_kotlin_has() {
    let declare = |line: &'static str| {
        let (name, rest) = line.strip_prefix("    fun ")?.split_once('(')?;
        let (parameters, rest) = rest.split_once(')')?;
        let types = parameters.split(',').filter_map(|parameter| parameter.split_once(':'));
        let taken: String = types.map(|(_, kind)| descriptor(kind)).collect();
        let returned = rest.split(['=', '{']).next()?.trim_start_matches(':');
        Some((name, format!("({taken}){}", descriptor(returned))))
    };
    let declared: BTreeMap<_, _> = KOTLIN.lines().filter_map(declare).collect();
    let literals: Vec<_> = RUST.split('"').skip(1).step_by(2).collect();
    let called: BTreeMap<_, _> = literals.chunks(2).map(|pair| (pair[0], pair[1].to_owned())).collect();
    assert!(called.contains_key("nextShare"));
    assert_eq!(called, declared);
}
