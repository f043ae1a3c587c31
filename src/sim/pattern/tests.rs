use super::*;
use crate::index::scatter::Scatter;

#[test]
fn patterns_choose_names_swarms_walls_and_wildcards() {
    let member = Name::new("gas").member(12);
    for text in ["gas", "gas[12]", "*", "g*", "*2]", "g*[*]"] {
        assert!(Pattern::new(text).matches(&member), "{text}");
    }
    for text in ["ga", "gas[1]", "arena", "*s", "gas[12]*]"] {
        assert!(!Pattern::new(text).matches(&member), "{text}");
    }
    assert!(Pattern::new("arena").matches(&"arena.y-".into()));
    assert!(!Pattern::new("arena").matches(&"arena.lamp".into()));
}

/// Few syllables, so that matches abound.
fn any_text(random: &mut Scatter, wildcards: usize) -> String {
    let syllables = ["a", "é", "[1]", "1", "arena", ".x-"];
    let length = 1 + random.below(4);
    let syllable = |_| *syllables.get(random.below(syllables.len() + wildcards)).unwrap_or(&"*");
    (0..length).map(syllable).collect()
}

fn any_name(random: &mut Scatter) -> Name {
    let name = Name::from(any_text(random, 0));
    if random.below(3) == 0 { name.member(random.below(3) as u32) } else { name }
}

#[test]
fn a_map_finds_the_patterns_that_trying_each_does() {
    let random = &mut Scatter::new(1);
    let mut patterns: Vec<Pattern> = (0..600).map(|_| any_text(random, 3).into()).collect();
    let mut map = PatternMap::<Option<Pattern>>::default();
    patterns.iter().for_each(|pattern| *map.entry(pattern) = Some(pattern.clone()));
    patterns.sort();
    patterns.dedup();
    for turn in 0..1000 {
        let name = any_name(random);
        let mut found: Vec<&Pattern> =
            map.matching(&name).into_iter().flat_map(|number| &map[number]).collect();
        found.sort();
        assert_eq!(found, patterns.iter().filter(|pattern| pattern.matches(&name)).collect::<Vec<_>>());
        if turn > 700 {
            map.remove_matching(&name);
            assert!(patterns.iter().all(|pattern| map.contains(pattern) != pattern.matches(&name)));
            patterns.retain(|pattern| map.contains(pattern));
        }
    }
}

#[test]
fn an_index_misses_no_match_as_names_come_and_go() {
    let random = &mut Scatter::new(2);
    let mut names: Vec<(Name, usize)> = (0..300).map(|key| (any_name(random), key)).collect();
    let mut index = NameIndex::default();
    for key in 300..900 {
        let (gone, its_key) = names.remove(random.below(names.len()));
        index.remove(&gone, its_key);
        let name = any_name(random);
        index.insert(&name, key);
        names.push((name, key));

        let pattern = Pattern::from(any_text(random, 3));
        let everyone = || names.iter().map(|(name, key)| (name, *key));
        let found = index.candidates(&pattern, everyone());
        let wanted: Vec<usize> =
            everyone().filter(|(name, _)| pattern.matches(name)).map(|it| it.1).collect();
        // With at most two wildcards, the stencil shows all of the fixed text.
        if pattern.text().matches('*').count() <= 2 {
            assert_eq!(found, wanted, "{pattern}");
        }
        assert!(wanted.iter().all(|key| found.contains(key)), "{pattern}");
    }
}
