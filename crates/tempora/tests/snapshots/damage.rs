//! Files that are damaged, or intact and untrue.

use std::collections::BTreeMap;

use ciborium::Value;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use tempora::SaveError;
use tempora::prelude::*;

use crate::scene::Scene;

/// The signature and the version.
const HEADER: usize = 12;

/// The header of a saved game, and then its items as they are before compression.
fn unpack(bytes: &[u8]) -> Vec<u8> {
    [&bytes[..HEADER], &decompress_to_vec(&bytes[HEADER..bytes.len() - 4]).unwrap()].concat()
}

/// The inverse of [`unpack`].
fn pack(bytes: &[u8]) -> Vec<u8> {
    let (header, items) = bytes.split_at(HEADER.min(bytes.len()));
    seal([header, &compress_to_vec(items, 0)].concat())
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A saved game as a tree that can be edited.
#[derive(Clone)]
struct Document {
    header: Vec<u8>,
    items: Value,
}

impl Document {
    fn parse(bytes: &[u8]) -> Self {
        let bytes = unpack(bytes);
        let mut rest = &bytes[HEADER..];
        let items = std::iter::from_fn(|| ciborium::from_reader(&mut rest).ok()).collect();
        Self { header: bytes[..HEADER].to_vec(), items: Value::Array(items) }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.header.clone();
        for item in self.items.as_array().into_iter().flatten() {
            ciborium::into_writer(item, &mut bytes).unwrap();
        }
        pack(&bytes)
    }

    /// The route to every node, grouped by the names along it.
    fn routes(&self) -> BTreeMap<String, Vec<Vec<usize>>> {
        let (mut routes, mut open) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        open.push((&self.items, String::new(), Vec::new()));
        while let Some((value, names, route)) = open.pop() {
            let children: Vec<_> = match value {
                Value::Array(items) => items.iter().map(|item| ("#", item)).collect(),
                Value::Map(map) => map.iter().map(|(k, v)| (k.as_text().unwrap(), v)).collect(),
                _ => Vec::new(),
            };
            for (index, (name, child)) in children.into_iter().enumerate() {
                open.push((child, format!("{names}/{name}"), [&route[..], &[index]].concat()));
            }
            routes.entry(names).or_default().push(route);
        }
        routes
    }

    fn node(&mut self, route: &[usize]) -> &mut Value {
        route.iter().fold(&mut self.items, |value, &index| match value {
            Value::Array(items) => &mut items[index],
            Value::Map(map) => &mut map[index].1,
            _ => unreachable!("a route passes only through containers"),
        })
    }
}

/// Changes `value` to something that is likely still to parse.
fn mutate(value: &mut Value, sibling: Value, rng: &mut Rng) {
    let limit = i128::from(Time::LIMIT.ticks());
    match value {
        _ if *value != sibling && rng.chance(0.3) => *value = sibling,
        Value::Bool(flag) => *flag = !*flag,
        Value::Integer(number) => {
            let old = i128::from(*number);
            let edges = [u16::MAX.into(), u32::MAX.into(), i64::MAX.into(), i64::MIN.into()];
            let near = [0, 1, -1, old + 1, old - 1, -old, old + (1 << 32), limit, u64::MAX.into()];
            let new = *rng.pick(&[&edges[..], &near[..]].concat()).unwrap();
            *number = new.try_into().unwrap_or(*number);
        }
        Value::Float(number) => {
            let odd = [0.0, -1.0, 1e-30, 4999.0, 1e30, f64::MAX, f64::INFINITY, f64::NAN];
            *number = *rng.pick(&odd).unwrap();
        }
        Value::Array(items) if !items.is_empty() => {
            let index = rng.below(items.len() as u64) as usize;
            match rng.below(4) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                2 => items.swap(0, index),
                _ => items.clear(),
            }
        }
        Value::Null => *value = Value::from(rng.below(9)),
        _ => *value = Value::Null,
    }
}

/// Loads `bytes` over a running game. If they are taken, everything must still work.
fn is_taken(scene: &mut Scene, bytes: &[u8]) -> bool {
    let before = scene.checksum();
    if scene.load(bytes).is_err() {
        assert_eq!(scene.checksum(), before);
        return false;
    }
    scene.draw();
    (0..4).for_each(|_| scene.step());
    _ = scene.anim.step(&mut scene.world, secs(3.0));
    scene.draw();
    true
}

/// Makes `rounds` changes, one at a time, to one in `sparseness` of the kinds of node in a game.
fn survives_untruths(seed: u64, rounds: usize, sparseness: u64) {
    let (mut scene, rng) = (Scene::after(seed, 60), &mut Rng::new(seed));
    let mut document = Document::parse(&scene.save());
    let mut outcomes = [0; 2];
    for (names, routes) in document.routes() {
        for _ in 0..rounds * usize::from(rng.below(sparseness) == 0) {
            let sibling = document.node(rng.pick(&routes).unwrap()).clone();
            let route = rng.pick(&routes).unwrap();
            let original = document.node(route).clone();
            mutate(document.node(route), sibling, rng);
            // Shown only if this fails.
            println!("seed {seed}, {names}: {:.60}", format!("{:?}", document.node(route)));
            outcomes[usize::from(is_taken(&mut scene, &document.bytes()))] += 1;
            *document.node(route) = original;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "refused and taken: {outcomes:?}");
}

#[test]
fn no_untruth_in_an_intact_file_causes_a_panic_or_a_hang() {
    survives_untruths(0, 1, 2);
}

#[test]
#[ignore = "takes minutes without --release"]
fn long_run_of_untruths_causes_no_panic_or_hang() {
    (1..6).for_each(|seed| survives_untruths(seed, 8, 1));
}

#[test]
fn no_change_of_bytes_under_a_true_crc_causes_a_panic_or_a_hang() {
    let (mut scene, rng) = (Scene::after(1, 40), &mut Rng::new(1));
    let saved = scene.save();
    let unpacked = unpack(&saved);
    let taken = (0..120).filter(|&round| {
        let is_packed = round >= 100;
        let mut bytes =
            if is_packed { saved[..saved.len() - 4].to_vec() } else { unpacked.clone() };
        let place = rng.below(bytes.len() as u64) as usize;
        match rng.below(4) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, rng.next_u64() as u8),
            _ => bytes[place] ^= 1 << rng.below(8),
        }
        is_taken(&mut scene, &if is_packed { seal(bytes) } else { pack(&bytes) })
    });
    assert!((1..100).contains(&taken.count()));
}

#[test]
fn a_file_that_is_cut_short_altered_foreign_or_newer_is_refused_and_changes_nothing() {
    let (mut scene, rng) = (Scene::after(2, 20), &mut Rng::new(2));
    let saved = scene.save();
    scene.step();
    let before = scene.checksum();
    for _ in 0..200 {
        let place = HEADER + rng.below((saved.len() - HEADER) as u64) as usize;
        let mut altered = saved.clone();
        altered[place] ^= 1 << rng.below(8);
        assert_eq!(scene.load(&altered), Err(SaveError::Damaged));
        assert_eq!(scene.load(&saved[..place]), Err(SaveError::Damaged));
    }
    assert_eq!(scene.load(b""), Err(SaveError::NotASave));
    assert_eq!(scene.load(b"\x89PNG\r\n\x1a\n and so on"), Err(SaveError::NotASave));
    let newer = [&saved[..8], &3_u32.to_le_bytes(), b"anything at all"].concat();
    assert!(matches!(scene.load(&newer), Err(SaveError::Newer { version: 3, supported: 2, .. })));
    assert_eq!(scene.checksum(), before);
}

#[test]
fn claims_of_vast_lengths_and_deep_nesting_are_refused() {
    let mut scene = Scene::new(0);
    let header = &scene.save()[..HEADER];
    let vast_list = [0x9B, 0x7F, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF];
    let deep_unknown_field = [b"\xA1\x61x".as_slice(), &[0x81; 100_000]].concat();
    for body in [&vast_list[..], &deep_unknown_field] {
        let outcome = scene.load(&pack(&[header, body].concat()));
        assert!(matches!(outcome, Err(SaveError::Invalid(_))), "{outcome:?}");
    }
}

#[test]
fn an_inconsistent_file_is_refused_with_the_place_and_the_cause() {
    let mut scene = Scene::new(0);
    let Scene { world, anim, .. } = &mut scene;
    let hero = world.spawn((Transform::IDENTITY,));
    anim.start(world, Tween::to(hero, Transform::X, 1.0, ms(100))).unwrap();
    anim.start(world, Tween::to(hero, Transform::Y, 1.0, ms(100))).unwrap();
    let document = Document::parse(&scene.save());
    let routes = document.routes();

    let cases: [(&str, Value, &str); 6] = [
        ("/#/tweens/tweens/#/fields/#/part/field", "x".into(), "tween 3: it owns a scalar that"),
        ("/#/tweens/tweens/#/cycles/length", (-1).into(), "tween 3: bad duration"),
        ("/#/tweens/tweens/#/serial", 2.into(), "a handle is in use twice"),
        ("/#/tweens/home", (9_u64 << 32).into(), "the entity that holds the tweens is dead"),
        ("/#/entities/generations/#", 0.into(), "has a component, and is dead"),
        ("/#/sprites/emitters/rows/#/#/#/wait", 0.into(), r#"emitter "sparks" of entity"#),
    ];
    for (names, value, expected) in cases {
        let mut untrue = document.clone();
        *untrue.node(routes[names].iter().max().unwrap()) = value;
        let complaint = scene.load(&untrue.bytes()).unwrap_err().to_string();
        assert!(complaint.contains(expected), "{complaint}");
    }
}
