//! Damages a scene at random. It must be refused by name, or else save, load again and play.

use tempora::assets::Loader;
use tempora::assets::document::Document;
use tempora::prelude::*;
use tempora::scene::{Diagnosis, Scene, SceneOptions};

use crate::support::*;

const ROUNDS: u64 = 1500;
const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "300",
    "16385",
    "4294967295",
    "18446744073709551615",
    "1e-320",
    "3e38",
    "1e308",
    "NaN",
    "inf",
];
const TOKENS: [&str; 19] = [
    "(", ")", "[", "]", "{", "}", "\"", "\\", ",", ":", "//", "/*", "r#\"", "'", "#![", "..", "é",
    "Some(", "#",
];

fn mutate(text: &mut Vec<u8>, rng: &mut Rng) {
    let words: Vec<_> = EVERYTHING.split('"').skip(1).step_by(2).collect();
    let at = rng.below(text.len() as u64 + 1) as usize;
    let near = (at + rng.below(24) as usize).min(text.len());
    let next = |from: usize, wanted: fn(&u8) -> bool| {
        text[from..].iter().position(wanted).map_or(text.len(), |length| from + length)
    };
    // Most changes keep the syntax, and so reach the checks behind the parser.
    let (range, replacement) = match rng.below(12) {
        0 => (at..text.len(), Vec::new()),
        1 => (at..near, vec![rng.next_u64() as u8]),
        2 => (at..at, rng.pick(&TOKENS).unwrap().as_bytes().to_vec()),
        3 | 4 => {
            let start = next(at, |&byte| byte == b',');
            (start..next((start + 1).min(text.len()), |&byte| byte == b','), Vec::new())
        }
        5 | 6 => {
            let start = (next(at, |&byte| byte == b'"') + 1).min(text.len());
            (
                start..next(start, |&byte| byte == b'"'),
                rng.pick(&words).unwrap().as_bytes().to_vec(),
            )
        }
        _ => {
            let start = next(at, u8::is_ascii_digit);
            let end = next(start, |byte| !byte.is_ascii_digit() && *byte != b'.');
            (start..end, rng.pick(&NUMBERS).unwrap().as_bytes().to_vec())
        }
    };
    text.splice(range, replacement);
}

#[test]
fn a_damaged_scene_plays_or_is_refused_by_name() {
    let (mut loader, mut played) = (Loader::new(files()), 0);
    for round in 0..ROUNDS {
        let (mut rng, mut text) = (Rng::keyed(7, round), EVERYTHING.as_bytes().to_vec());
        (0..=rng.below(2)).for_each(|_| mutate(&mut text, &mut rng));
        loader.source_mut().insert("scene.ron", text);

        let (mut game, options) = (Game::default(), SceneOptions::new());
        let checked = loader
            .scene("scene.ron")
            .and_then(|loaded| Ok((Scene::check(&loaded, &game.anim, &options)?, loaded)));
        // A diagnosis finds a fault exactly when loading or checking does.
        let found = Diagnosis::of_file(&mut loader, "scene.ron", &game.anim, &options);
        assert_eq!(
            found.summary,
            checked.as_ref().ok().map(|(summary, _)| *summary),
            "round {round}"
        );
        assert_eq!(found.errors.is_empty(), checked.is_ok(), "round {round}");
        match checked {
            Ok((summary, loaded)) => {
                let document = loaded.root().document();
                assert_eq!(
                    &Document::from_ron(&document.to_ron().unwrap()).unwrap(),
                    document,
                    "round {round}"
                );
                // A damaged count can be legal, and still too many for a quick test.
                if summary.entities + summary.particles < 1000 {
                    Scene::spawn(game.host(), &loaded, options)
                        .unwrap_or_else(|error| panic!("round {round}: {error}"));
                    [ms(16), secs(3.0)].into_iter().for_each(|dt| game.step(dt));
                    played += 1;
                }
            }
            Err(error) => assert!(error.file().is_some(), "round {round}: {error}"),
        }
    }
    assert!(played > ROUNDS / 10, "only {played} got as far as playing");
}
