use std::f64::consts::TAU;

use tempora_core::math::{cos_turns, exp2, lerp, sin_turns};

#[test]
fn the_polynomials_are_as_close_as_they_claim() {
    for step in -40_000..40_000 {
        let x = step as f32 / 9973.0;
        let exact = f64::from(x);
        assert!((f64::from(sin_turns(x)) - libm::sin(exact * TAU)).abs() < 3e-7, "{x}");
        assert!((f64::from(cos_turns(x)) - libm::cos(exact * TAU)).abs() < 3e-7, "{x}");
        assert!((f64::from(exp2(x)) / libm::exp2(exact) - 1.0).abs() < 4e-7, "{x}");
    }
}

#[test]
fn quarter_turns_are_exact() {
    let quarters = [0.0, 0.25, 0.5, 0.75, 1e9];
    assert_eq!(quarters.map(sin_turns), [0.0, 1.0, 0.0, -1.0, 0.0]);
    assert_eq!(quarters.map(cos_turns), [1.0, 0.0, -1.0, 0.0, 1.0]);
}

#[test]
fn lerp_is_exact_at_its_ends_and_on_a_constant() {
    assert_eq!([lerp(1e8, 1.0, 0.0), lerp(1e8, 1.0, 1.0), lerp(0.1, 0.1, 0.3)], [1e8, 1.0, 0.1]);
}
