use gnumber_bots::{Spec, catalogue, lineup};
use gnumber_protocol::steers_text;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

fn names(specs: &[&str]) -> Vec<String> {
    let specs: Vec<Spec> = specs.iter().map(|spec| spec.parse().expect(spec)).collect();
    lineup(&specs).expect("few enough").iter().map(|entrant| entrant.name.to_string()).collect()
}

#[test]
fn a_spec_is_written_as_it_is_read() {
    for text in ["two-stage", "two-stage:damping=0.5,correct=false", "cmd:python3 a.py --x=1,2", "classic:C:\\bots\\7"]
    {
        let spec: Spec = text.parse().unwrap();
        assert_eq!((spec.to_string().as_str(), spec.is_builtin()), (text, text.starts_with("two")));
    }
    assert_eq!(" Level-K: K = 2, count=5, ".parse::<Spec>().unwrap().to_string(), "level-k:k=2,count=5");
}

#[test]
fn a_bad_spec_says_what_to_change() {
    for (text, help) in [
        ("two-stag", "Did you mean `two-stage`?"),
        ("bot.py", "cmd:"),
        ("cmd: ", "Put a command"),
        ("two-stage:dampin=0.5", "Did you mean `damping`?"),
        ("two-stage:damping=0,5", "a point for decimals"),
        ("two-stage:damping=NaN", "a number from 0 to 1"),
        ("two-stage:correct", "true or false"),
        ("level-k:k=1,k=2", "twice"),
        ("random:count=0", "from 1 to 2000"),
        ("random:count=99999999999999999999999", "from 1 to 2000"),
    ] {
        let message = text.parse::<Spec>().unwrap_err().to_string();
        assert!(message.contains(help), "{text}: {message}");
    }
}

#[test]
fn namesakes_are_numbered() {
    assert_eq!(names(&["random:count=2", "last", "random:high=9"]), ["random-1", "random-2", "last", "random-3"]);
    assert_eq!(
        names(&["cmd:python3.12 x/ada.py 0.5", "classic:bots/Ada/", "cmd:./ada-1 --fast"]),
        ["ada-2", "Ada-3", "ada-1"]
    );
    let long = format!("classic:{}", "x".repeat(50));
    assert!(names(&[&long, &long])[1].ends_with("x-2"));
}

#[test]
fn a_lineup_seats_at_most_2000() {
    assert_eq!(names(&["random:count=2000"]).len(), 2000);
    let specs = ["random:count=2000".parse().unwrap(), "last".parse().unwrap()];
    assert!(lineup(&specs).unwrap_err().to_string().contains("2001"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(618), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_options_give_a_spec_that_reads_back_or_a_message_that_is_safe_to_print(
        bot in select(catalogue().iter().map(|bot| bot.name).collect::<Vec<_>>()),
        pieces in vec(select(vec![
            "count=", "count=2", "k=", "damping=", "value=", "1", "0.5", "1e-320", "-0", "NaN", "true", ",", " ", "=", ":",
            "\u{1b}", "\u{202e}",
        ]), 0..4),
    ) {
        match format!("{bot}:{}", pieces.concat()).parse::<Spec>() {
            Ok(spec) => {
                prop_assert_eq!(spec.to_string().parse::<Spec>()?.to_string(), spec.to_string());
                prop_assert_eq!(lineup(std::slice::from_ref(&spec))?.len(), spec.count());
            }
            Err(error) => prop_assert!(!error.to_string().contains(steers_text)),
        }
    }
}
