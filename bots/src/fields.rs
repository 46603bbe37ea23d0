//! Named sets of opponents.

use crate::Spec;

/// A named set of built-in opponents.
#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    /// What `--field` calls it.
    pub name: &'static str,
    /// Who is in it, in a line.
    pub summary: &'static str,
    /// How many numbers a seat it is made for. It can play either game.
    pub numbers: usize,
    /// Specs, with spaces between.
    bots: &'static [&'static str],
}

impl Field {
    /// Its bots.
    pub fn specs(&self) -> Vec<Spec> {
        let specs = self.bots.iter().flat_map(|group| group.split_whitespace());
        specs.map(|spec| spec.parse().expect("a test reads every field")).collect()
    }
}

const LEVELS: &str = "level-k:k=0,noise=0.05,count=4 level-k:k=1,noise=0.05,count=5 level-k:k=2,noise=0.05,count=5 \
                      level-k:k=3,noise=0.05,count=4";

static FIELDS: &[Field] = &[
    Field {
        name: "practice",
        summary: "a gentle first league: two-stage, followers of G and some wild players",
        numbers: 1,
        bots: &["two-stage level-k:k=2,noise=0.3,count=3 level-k:k=3,noise=0.3,count=2 average:k=1,noise=0.5,count=2 \
                 trend:noise=0.5,count=2 spiker:k=2,noise=0.3,count=2 random:count=4 random:high=50,count=2 \
                 constant:value=33 constant:value=50"],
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
];

/// Every named field.
pub fn fields() -> &'static [Field] {
    FIELDS
}

/// The bots of the field with this name.
pub fn field(name: &str) -> Option<Vec<Spec>> {
    FIELDS.iter().find(|field| field.name == name).map(Field::specs)
}
