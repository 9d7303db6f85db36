use tempora_core::{Color, ColorSpace};

#[test]
fn halfway_from_black_to_white_depends_on_the_space() {
    let grey = |space| Color::BLACK.mix(Color::WHITE, 0.5, space).to_rgba8();
    assert_eq!(grey(ColorSpace::Srgb), [128, 128, 128, 255]);
    assert_eq!(grey(ColorSpace::Linear), [188, 188, 188, 255]);
    assert_eq!(grey(ColorSpace::Oklab), [99, 99, 99, 255]);
}

#[test]
fn a_colour_mixed_with_itself_stays_and_overshoot_is_finite() {
    let teal = Color::hex(0x20_c0_a0);
    for space in [ColorSpace::Srgb, ColorSpace::Linear, ColorSpace::Oklab] {
        assert_eq!(teal.mix(teal, 0.3, space).to_rgba8(), teal.to_rgba8());
        assert!(Color::BLACK.mix(teal, -0.2, space).g < 0.0);
    }
}

#[test]
fn colours_parse_in_every_hex_length() {
    assert_eq!("#f80".parse(), Ok(Color::hex(0xff_88_00)));
    assert_eq!("#11223344".parse::<Color>().unwrap().to_string(), "#11223344");
    for bad in ["", "fff", "#ff", "#ggg", "#éé"] {
        assert!(bad.parse::<Color>().is_err(), "{bad}");
    }
}
