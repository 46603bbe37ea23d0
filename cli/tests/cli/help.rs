//! `gnumber --help`, which is the first thing that a newcomer reads.

use crate::support::Home;

#[test]
fn the_commands_are_grouped_by_who_needs_them() {
    let help = String::from_utf8(Home::new().run(&["--help"]).stdout).unwrap();
    let under = |heading: &str| {
        let group = help.split("\n\n").find_map(|group| group.strip_prefix(heading)).expect(&help);
        Vec::from_iter(group.lines().filter_map(|line| line.split_whitespace().next()))
    };
    assert_eq!(under("Start here:"), ["demo", "serve", "doctor"]);
    assert!(under("Run a class:").contains(&"contest"), "{help}");
    assert!(under("Write a bot:").contains(&"hand-in"), "{help}");
    assert!(under("Host a server:").contains(&"backup"), "{help}");
    assert!(under("Other:").contains(&"completions"), "{help}");
}
