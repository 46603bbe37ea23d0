use gnumber_bots::{Field, Table, contest};
use gnumber_engine::contest::default_settings;
use gnumber_sdk::Settings;

fn kinds(specs: &[String]) -> Vec<&str> {
    specs.iter().filter_map(|spec| spec.split(':').next()).collect()
}

#[test]
fn a_table_has_the_seats_and_the_built_in_bots_of_its_contest() {
    for (entrants, own_bots, min_seats) in [(14, "", 8), (40, "", 8), (40, "random:count=2", 12), (40, "last", 0)] {
        let mut settings = default_settings("final".parse().unwrap());
        settings.min_seats = min_seats;
        settings.league.bots = own_bots.split_whitespace().map(str::to_owned).collect();
        let mut schedule = contest::schedule(settings.clone(), 1, "final-".to_owned()).unwrap();
        schedule.begin(entrants, Vec::new());
        let group = &schedule.deal(&Vec::from_iter(0..entrants))[0];
        let real = contest::bots_of_group(&schedule, group, &[]).unwrap();
        let real = Vec::from_iter(real.iter().map(|bot| bot.spec.to_string()));

        let table = Table::of_contest(settings, entrants).unwrap();
        let league = table.league(1, 1);
        assert_eq!(kinds(&league.settings.bots[..real.len()]), kinds(&real));
        assert_eq!(league.opponents.len() + 1, group.entrants.len());
        assert_eq!(table.info().classmates + 1, group.members().count());
        assert_eq!(league.arena().play().rounds, 300);
    }
}

#[test]
fn the_seed_and_the_number_decide_a_league() {
    let bots = |seed, number| Table::default().league(seed, number).settings.bots;
    assert_eq!(bots(1, 1), bots(1, 1));
    assert_ne!(bots(1, 1), bots(1, 2));
    assert_ne!(bots(1, 1), bots(2, 1));
}

#[test]
fn the_champion_is_at_every_table_of_its_field() {
    let table = Table::default().with_field(Field::named("champion").unwrap());
    assert!((1..20).all(|number| kinds(&table.league(1, number).settings.bots).contains(&"forecaster")));
}

#[test]
fn a_group_may_be_larger_than_a_field() {
    let mut settings = default_settings("final".parse().unwrap());
    settings.group_size = Some(50);
    for field in gnumber_bots::fields() {
        let table = Table::of_contest(settings.clone(), 100).unwrap().with_field(field);
        assert_eq!(table.league(1, 1).opponents.len(), 49);
        assert_eq!(Table::of_field(field, Settings::default()).league(1, 1).opponents.len(), 20);
    }
}
