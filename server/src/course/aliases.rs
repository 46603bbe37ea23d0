//! Display names for students whose list gives none, so that the board shows no real name.

use std::{
    collections::HashSet,
    hash::{BuildHasher, Hash, RandomState},
};

use gnumber_protocol::Name;

// Nothing that could read as a remark on a student.
const FIRST_WORDS: &str = "amber arctic autumn azure breezy bronze cedar cobalt comet copper coral cosmic crimson \
                           dawn desert ember fern forest frost golden hazel indigo island jade lunar maple meadow \
                           misty nova ocean olive opal pearl polar quartz river ruby sage scarlet silver solar \
                           spring stellar summer teal topaz violet willow";
const ANIMALS: &str = "alpaca badger beaver bison cheetah condor crane dolphin eagle egret elk falcon finch gazelle \
                       gecko heron ibis jaguar kestrel koala lark lemur leopard lion llama lynx marten narwhal \
                       ocelot orca oriole osprey otter owl panda panther penguin puffin puma raven robin salmon \
                       sparrow swan tiger toucan wren zebra";

/// Endless names such as `amber-otter`, in random order, and none of them among `taken`.
pub(crate) fn fresh<'a>(taken: impl IntoIterator<Item = &'a Name>) -> impl Iterator<Item = Name> {
    let taken: HashSet<String> = taken.into_iter().map(Name::key).collect();
    let pairs =
        FIRST_WORDS.split(' ').flat_map(|first| ANIMALS.split(' ').map(move |animal| format!("{first}-{animal}")));
    let pairs = shuffled(pairs.collect());
    let numbered = (1..).flat_map(move |lap: u32| {
        pairs.clone().into_iter().map(move |pair| if lap == 1 { pair } else { format!("{pair}-{lap}") })
    });
    numbered.map(|name| Name::lossy(&name)).filter(move |name| !taken.contains(&name.key()))
}

/// Distinct items in an order that nobody can predict.
pub(crate) fn shuffled<T: Hash>(mut items: Vec<T>) -> Vec<T> {
    let hasher = RandomState::new();
    items.sort_by_cached_key(|item| hasher.hash_one(item));
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_never_repeat_or_clash() {
        let taken = Name::lossy("Amber-Otter");
        let keys: HashSet<String> = fresh([&taken]).take(5000).map(|name| name.key()).collect();
        assert_eq!(keys.len(), 5000);
        assert!(!keys.contains("amber-otter") && keys.contains("amber-owl"));
    }
}
