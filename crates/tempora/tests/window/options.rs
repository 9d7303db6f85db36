//! Command-line flags.

use tempora::window::Options;

fn parse(line: &str) -> Result<Options, String> {
    Options::new("Test").args(line.split_whitespace()).map_err(|error| error.to_string())
}

#[test]
fn each_flag_is_the_same_as_its_method() {
    let plain = || Options::new("Test");
    assert_eq!(parse(""), Ok(plain()));
    assert_eq!(parse("--frames 7 --size=30x20"), Ok(plain().frames(7).size(30, 20)));
    assert_eq!(parse("--out a=b.png"), Ok(plain().out("a=b.png").headless()));
    assert_eq!(parse("--headless"), Ok(plain().headless()));
    assert_eq!(parse("--cpu"), Ok(plain().cpu()));
}

#[test]
fn a_bad_flag_is_named_with_what_was_expected() {
    for (line, message) in [
        ("--frames", "`--frames`: expected a whole number"),
        ("--frames -3", "`--frames`: expected a whole number"),
        ("--size 30", "`--size`: expected a size such as"),
        ("--out --frames 3", "`--out`: expected the path"),
        ("--out=", "`--out`: expected the path"),
        ("--cpu=no", "`--cpu`: expected no value"),
        ("--frame 3", "`--frame`: expected --frames N"),
    ] {
        let error = parse(line).unwrap_err();
        assert!(error.contains(message), "{line}: {error}");
    }
}
