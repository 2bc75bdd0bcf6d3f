fn main() {
    // A release embeds the UI's files, whose names change with their content.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../../ui/dist");
    } else {
        println!("cargo::rerun-if-changed=build.rs");
    }
}
