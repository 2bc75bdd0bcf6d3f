#[test]
fn the_uis_types_match_the_command_table() {
    let committed = include_str!("../../../../ui/src/api/generated.ts");
    assert!(committed.lines().eq(baleen_runtime::typescript().lines()), "run `cargo xtask generate`");
}
