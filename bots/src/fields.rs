//! Named sets of opponents.

use gnumber_protocol::quoted;
use gnumber_sdk::{Arena, RngExt, Settings, seeded_rng};
use rand::seq::SliceRandom;

use crate::{Spec, SpecError, class, seat};

pub(crate) const SEATS: usize = 20;

/// A named set of built-in opponents.
#[derive(Debug)]
pub struct Field {
    /// What `--field` calls it.
    pub name: &'static str,
    /// Who is in it, in a line.
    pub summary: &'static str,
    /// How many numbers a seat it is made for. It can play either game.
    pub numbers: usize,
    /// Groups of specs, with spaces between the specs. The seats that they leave free are drawn from a class.
    bots: &'static [&'static str],
}

impl Field {
    /// The field with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn named(name: &str) -> Result<&'static Self, SpecError> {
        FIELDS.iter().find(|field| field.name == name).ok_or_else(|| {
            let names: Vec<_> = FIELDS.iter().map(|field| field.name).collect();
            SpecError::new(format!("There is no field {}. The fields are: {}.", quoted(name), names.join(", ")))
        })
    }

    /// Its bots, for the seed 1.
    pub fn specs(&self) -> Vec<Spec> {
        self.drawn(1)
    }

    /// Its bots. The seed decides who is in `class` and `champion`, and changes no other field.
    pub fn drawn(&self, seed: u64) -> Vec<Spec> {
        let mut specs = self.fixed();
        let free_seats = self.free_seats();
        specs.extend(class::drawn(seed).iter().take(free_seats).map(|spec| parse(spec)));
        specs
    }

    /// What each of its last seats is drawn from. Most fields draw none.
    pub fn drawn_seats(&self) -> Vec<String> {
        class::descriptions().into_iter().take(self.free_seats()).collect()
    }

    /// The bots of `count` seats, picked at random. Those that a drawn class is named for, such as `forecaster`, come first.
    pub(crate) fn classmates(&self, count: usize, seed: u64) -> Vec<Spec> {
        let mut rng = seeded_rng(seed, 0);
        let always_there = if self.free_seats() > 0 { SEATS - self.free_seats() } else { 0 };
        let mut classmates = Vec::new();
        while classmates.len() < count {
            let specs = self.drawn(rng.random());
            let mut seats = Vec::from_iter(specs.iter().flat_map(|spec| vec![spec.single(); spec.count()]));
            seats[always_there..].shuffle(&mut rng);
            classmates.extend(seats);
        }
        classmates.truncate(count);
        classmates
    }

    fn fixed(&self) -> Vec<Spec> {
        self.bots.iter().flat_map(|group| group.split_whitespace()).map(parse).collect()
    }

    fn free_seats(&self) -> usize {
        SEATS - self.fixed().iter().map(Spec::count).sum::<usize>()
    }
}

fn parse(spec: &str) -> Spec {
    spec.parse().expect("a test reads every field")
}

const LEVELS: &str = "level-k:k=0,noise=0.05,count=4 level-k:k=1,noise=0.05,count=5 level-k:k=2,noise=0.05,count=5 \
                      level-k:k=3,noise=0.05,count=4";

const FOLLOWERS: &str = "last:noise=0.05,count=2 level-k:k=1,noise=0.05,count=3 level-k:k=2,noise=0.05,count=2 \
                         level-k:k=3,noise=0.05 average:window=3,noise=0.05 average:window=3,k=1,noise=0.05 \
                         average:window=5,k=1,noise=0.05 average:window=10,k=1,noise=0.05 trend:window=2,noise=0.05 \
                         trend:noise=0.05 copycat:k=1,noise=0.05 median:k=1,noise=0.05 median:k=2,noise=0.05";

static FIELDS: &[Field] = &[
    Field {
        name: "practice",
        summary: "a gentle first league: two-stage, followers of G and some wild players",
        numbers: 1,
        bots: &["two-stage level-k:k=2,noise=0.3,count=3 level-k:k=3,noise=0.3,count=2 average:k=1,noise=0.5,count=2 \
                 trend:noise=0.5,count=2 spiker:k=2,noise=0.3,count=2 random:count=4 random:high=50,count=2 \
                 constant:value=33 constant:value=50"],
    },
    Field { name: "class", summary: "bots that behave like a real class, drawn from the seed", numbers: 1, bots: &[] },
    Field {
        name: "champion",
        summary: "such a class, with forecaster and two-stage in it",
        numbers: 1,
        bots: &["forecaster two-stage"],
    },
    Field {
        name: "demo",
        summary: "two-stage among level-k thinkers and other baselines",
        numbers: 1,
        bots: &["two-stage level-k:k=0,noise=0.05,count=2 level-k:k=1,noise=0.05,count=4 \
                 level-k:k=2,noise=0.05,count=4 level-k:k=3,noise=0.05,count=2 last:noise=0.05,count=2 \
                 average:window=2,k=1,noise=0.05 trend:window=3,noise=0.05 spiker:chance=0.05,noise=0.05,count=2 \
                 pusher:chance=0.02"],
    },
    Field {
        name: "level-k",
        summary: "levels 0 to 3, and one rare spiker",
        numbers: 1,
        bots: &[LEVELS, "last:noise=0.05 spiker:chance=0.02"],
    },
    Field {
        name: "convergent",
        summary: "a mix of followers of G, and one spiker",
        numbers: 1,
        bots: &[FOLLOWERS, "level-k:k=1,noise=0.2 level-k:k=2,noise=0.2 spiker:chance=0.05"],
    },
    Field {
        name: "noisy",
        summary: "those followers, two random bots and a constant",
        numbers: 1,
        bots: &[FOLLOWERS, "random:count=2 constant"],
    },
    Field {
        name: "disruptors",
        summary: "those followers and three spikers",
        numbers: 1,
        bots: &[FOLLOWERS, "spiker:chance=0.05 spiker:chance=0.1,height=80 spiker:chance=0.15,height=60"],
    },
    Field {
        name: "pushers",
        summary: "those followers and three pushers, with two numbers a seat",
        numbers: 2,
        bots: &[
            FOLLOWERS,
            "pusher:noise=0.05 pusher:chance=0.5,height=75,noise=0.05 pusher:chance=0.2,height=90,noise=0.05",
        ],
    },
    Field {
        name: "students",
        summary: "the kinds of bot that classes write, with two numbers a seat",
        numbers: 2,
        bots: &["learner:count=3 learner:explore=0.3 analog analog:window=30 ambusher ambusher:window=5,calm=0.3 \
                 pusher:chance=1,height=90 pusher:chance=0.3,height=70,noise=0.1 copycat:noise=0.05 median:noise=0.05 \
                 average:window=10,noise=0.02 average:window=3,noise=0.1 average:window=100,noise=0.05 \
                 trend:window=8,noise=0.05 last:noise=0.01 level-k:noise=0.1 random:high=15 constant:value=5"],
    },
];

/// Every named field.
pub fn fields() -> &'static [Field] {
    FIELDS
}

/// The bots of the field with this name.
pub fn field(name: &str) -> Option<Vec<Spec>> {
    Field::named(name).ok().map(Field::specs)
}

/// A league of 1700 rounds with the named field seated, for trying a strategy in a test.
///
/// ```
/// # let my_bot = gnumber_bots::lineup(&["two-stage".parse()?])?[0].strategy()?;
/// let report = gnumber_bots::arena("level-k", 1)?.with("mine", my_bot).play();
/// assert_eq!(report.of("mine").rank, 1, "{report}");
/// # Ok::<(), gnumber_bots::SpecError>(())
/// ```
///
/// # Errors
/// If there is no such field.
pub fn arena(field: &str, seed: u64) -> Result<Arena, SpecError> {
    let field = Field::named(field)?;
    let mut settings = Settings::default();
    settings.numbers = field.numbers;
    seat(Arena::new(settings, seed), &field.drawn(seed))
}
