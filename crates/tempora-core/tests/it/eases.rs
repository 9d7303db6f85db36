use tempora_core::{Ease, EaseError, Jump, Rng, Simd};

fn every_kind() -> impl Iterator<Item = Ease> {
    let parametric = [
        Ease::cubic_bezier(0.68, -0.6, 0.32, 1.6).unwrap(),
        Ease::cubic_bezier(1.0, 0.0, 0.0, 1.0).unwrap(),
        Ease::steps(3, Jump::Start).unwrap(),
        Ease::steps(5, Jump::None).unwrap(),
    ];
    Ease::ALL.into_iter().chain(parametric)
}

#[test]
fn every_ease_is_exactly_zero_and_one_at_its_ends() {
    for ease in every_kind().chain([Ease::custom("stray", |_| 7.0)]) {
        let ends = [f32::NAN, -1.0, 0.0, 1.0, 2.0].map(|t| ease.apply(t));
        assert_eq!(ends, [0.0, 0.0, 0.0, 1.0, 1.0], "{ease}");
    }
    assert_eq!(Ease::default(), Ease::Linear);
    assert_eq!(Ease::custom("stray", |_| 7.0).apply(0.5), 7.0);
}

#[test]
fn lanes_equal_the_scalar_form_bit_for_bit_at_every_simd_level() {
    let mut rng = Rng::new(4);
    for simd in Simd::available() {
        for ease in every_kind() {
            for _ in 0..200 {
                let mut inputs: [f32; 16] = std::array::from_fn(|_| rng.between(-0.01, 1.01));
                inputs[..3].copy_from_slice(&[0.0, 0.5, 1.0]);
                let mut lanes = inputs;
                simd.run(
                    #[inline(always)]
                    || ease.apply_lanes(&mut lanes),
                );
                let scalar = inputs.map(|t| ease.apply(t).to_bits());
                assert_eq!(lanes.map(f32::to_bits), scalar, "{ease} on {simd:?}");
            }
        }
    }
}

#[test]
fn names_parse_in_any_common_spelling() {
    for name in
        ["sine_in_out", "Sine.InOut", "sineInOut", "easeInOutSine", "in_out_sine", "Sine.easeInOut"]
    {
        assert_eq!(name.parse(), Ok(Ease::SineInOut), "{name}");
    }
    assert_eq!("power2.out".parse(), Ok(Ease::CubicOut));
    assert_eq!("Quintic.In".parse(), Ok(Ease::QuintIn));
    assert_eq!("none".parse(), Ok(Ease::Linear));
    assert_eq!("ease-in".parse(), Ease::cubic_bezier(0.42, 0.0, 1.0, 1.0));
    assert_eq!("step-start".parse(), Ease::steps(1, Jump::Start));
    for ease in every_kind() {
        assert_eq!(ease.to_string().parse(), Ok(ease));
    }
}

#[test]
fn bad_eases_say_what_is_wrong() {
    let error = |text: &str| text.parse::<Ease>().unwrap_err();
    assert_eq!(
        error("bonce_out").to_string(),
        r#"there is no ease "bonce_out"; did you mean "bounce_out"?"#
    );
    assert_eq!(error("cubic-bezier(2, 0, 0, 1)"), EaseError::ControlPoints);
    assert_eq!(error("cubic-bezier(0, NaN, 0, 1"), EaseError::ControlPoints);
    assert_eq!(error("steps(0)"), EaseError::TooFewSteps);
    assert_eq!(error("steps(2, up)"), EaseError::StepsSyntax);
}

#[test]
fn a_step_begins_exactly_on_its_boundary() {
    for count in 1..200 {
        let ease = Ease::steps(count, Jump::End).unwrap();
        for step in 0..count {
            let boundary = step as f32 / count as f32;
            assert_eq!(ease.apply(boundary), boundary);
        }
    }
}
