//! How hard a practice league is, and what a place in it means.

use gnumber_bots::{Field, Spec};
use gnumber_protocol::{
    LeagueId, PRACTICE_DOOR, Range, Refusal, Scoring, Settings, Text, factor_text, quoted, rank_in_words, text,
};

use crate::{
    league::View,
    model::{LeagueKind, secret},
};

#[derive(Clone, Copy)]
pub(super) enum Level {
    Gentle,
    Class,
    Champion,
}

impl Level {
    const ALL: [Self; 3] = [Self::Gentle, Self::Class, Self::Champion];

    fn name(self) -> &'static str {
        match self {
            Self::Gentle => "gentle",
            Self::Class => "class",
            Self::Champion => "champion",
        }
    }

    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Refusal::bad_request(text!(
                "There is no level {name}. Choose gentle, class or champion.",
                name = quoted(name)
            ))
        })
    }

    /// The id is where a league keeps its level.
    pub(super) fn new_id(self) -> Result<LeagueId, Refusal> {
        let level = if matches!(self, Self::Gentle) { String::new() } else { format!("{}-", self.name()) };
        format!("{PRACTICE_DOOR}-{level}{}", hex::encode(secret::random_bytes::<6>())).parse()
    }

    pub(super) fn of(id: &LeagueId) -> Self {
        Self::named(id.split('-').nth(1).unwrap_or_default()).unwrap_or(Self::Gentle)
    }

    pub(super) fn field(self) -> &'static Field {
        let name = if matches!(self, Self::Gentle) { "practice" } else { self.name() };
        Field::named(name).expect("each level has a field")
    }

    /// Drawn anew for each league, so that a bot cannot be fitted to one table of opponents.
    pub(super) fn opponents(self) -> Vec<Spec> {
        self.field().drawn(u64::from_le_bytes(secret::random_bytes()))
    }

    /// What this place means, and what to do next.
    fn meaning(self, rank: usize, seats: usize) -> Text {
        let top_third = seats / 3;
        let aim = rank_in_words(top_third.max(1), seats);
        match self {
            Self::Gentle => text!(
                "These opponents are much wilder than a real class, so your place shows only that your bot works. \
                 Next, add --level class."
            ),
            Self::Class if rank <= top_third => text!(
                "These opponents play like a real class, and you are in its top third. If that holds for a few runs, \
                 go on to --level champion."
            ),
            Self::Class => text!(
                "These opponents play like a real class, and you are not yet in its top third. Aim for {aim} or \
                 better, then go on to --level champion.",
                aim,
            ),
            Self::Champion if rank == 1 => text!(
                "This class also has two-stage and forecaster, our strongest bot, and you beat them. No level is \
                 harder: see whether you can do it again."
            ),
            Self::Champion if rank == 2 => text!(
                "This class also has two-stage and forecaster, our strongest bot, so second place is very good. No \
                 level is harder: now try to come first."
            ),
            Self::Champion if rank <= top_third => text!(
                "This class also has two-stage and forecaster, our strongest bot, and you are in its top third. No \
                 level is harder: aim for second."
            ),
            Self::Champion => text!(
                "This class also has two-stage and forecaster, our strongest bot, and you are not yet in its top \
                 third. Aim for {aim} or better, here or at --level class.",
                aim,
            ),
        }
    }
}

/// For a finished practice league: what was played, what this seat's place means, and which level is next.
///
/// One heat means too little, so practice at a table says this only after its last.
pub(crate) fn verdict(view: &View, seat: usize) -> Vec<Text> {
    if view.record.kind != LeagueKind::Practice || view.record.heat.is_some() || !view.is_finished() {
        return Vec::new();
    }
    let settings = &view.info.settings;
    let rankings = view.rankings();
    let Some(row) = rankings.iter().find(|row| row.seat == seat) else { return Vec::new() };
    let level = Level::of(&settings.id);
    // With no round won, a place says only how many others won none.
    let rank = if row.wins == 0 { rankings.len() } else { row.rank };
    let mut played = vec![text!(
        "This was practice at the level {level}, with {rules}.",
        level = level.name(),
        rules = rules(settings)
    )];
    // A mistyped token looks like a new one, so this is the only sign that it was not recognised.
    if rules(settings) == rules(&Settings::default()) {
        played.push(text!("These are the default rules. If your league has others, practise with its token."));
    }
    vec![Text::sentences(played), level.meaning(rank, rankings.len())]
}

fn rules(Settings { numbers, range, scoring, factor, wildcard, .. }: &Settings) -> Text {
    let mut rules = vec![if *numbers == 1 { text!("one number") } else { text!("two numbers") }];
    match range {
        Range::Open => {}
        Range::Closed => rules.push(text!("0 and 100 allowed")),
        Range::Whole => rules.push(text!("whole numbers")),
    }
    rules.push(if *scoring == Scoring::Classic { text!("classic scoring") } else { text!("winner scoring") });
    rules.push(text!("factor {factor}", factor = factor_text(*factor)));
    rules.push(if *wildcard == 0.0 { text!("no wildcard") } else { text!("wildcard {wildcard}", wildcard) });
    Text::all_of(rules)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_league_keeps_its_level_and_every_level_has_twenty_opponents() {
        for level in Level::ALL {
            assert_eq!(Level::of(&level.new_id().unwrap()).name(), level.name());
            assert_eq!(gnumber_bots::lineup(&level.opponents()).unwrap().len(), 20);
        }
    }

    #[test]
    fn the_top_third_of_a_class_is_sent_on() {
        assert!(Level::Class.meaning(7, 21).contains("you are in its top third"));
        assert!(Level::Class.meaning(8, 21).contains("Aim for 7th of 21"));
    }

    #[test]
    fn only_a_good_place_among_champions_is_praised() {
        let is_praised = |rank| Level::Champion.meaning(rank, 21).contains("very good");
        assert_eq!([2, 3, 21].map(is_praised), [true, false, false]);
        assert!(Level::Champion.meaning(21, 21).contains("--level class"));
    }
}
