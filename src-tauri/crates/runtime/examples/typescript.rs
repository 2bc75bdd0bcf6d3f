//! Prints the UI's types, for `cargo xtask generate`.

fn main() {
    print!("{}", baleen_runtime::typescript());
}
