use crate::art::*;
use crate::{failure, run, stdout};

#[test]
fn the_playhead_starts_where_it_is_put_and_moves_at_its_speed() {
    let folder = workshop();
    for (options, edge) in
        [("", 10), ("--speed 2", 20), ("--at 0.5", 40), ("--at 0.5 --paused", 30)]
    {
        let arguments =
            format!("play slide.ron --cpu -o a.png --frames 10 --size 512x128 {options}");
        stdout(&mut run(&folder, &arguments));
        assert_eq!(left_edge(&picture(&folder, "a.png")), Some(edge * 8), "{options}");
    }
}

#[test]
fn with_no_display_it_saves_a_picture_and_says_so() {
    let folder = workshop();
    let report =
        stdout(run(&folder, "play lamp.png --grid 4 --frames 6").env("WGPU_BACKEND", "noop"));
    assert!(
        report.contains("without a window") && report.contains("tempora-lamp-png.png"),
        "{report}"
    );
    let shown = picture(&folder, "tempora-lamp-png.png");
    assert_eq!(shown.pixel(shown.width() / 2, shown.height() / 2), Some(GREEN));
}

#[test]
fn a_file_that_is_broken_from_the_start_is_an_error() {
    let folder = workshop();
    write(&folder, "slide.ron", &SLIDE.replace("tweens", "twins"));
    assert!(failure(&mut run(&folder, "play slide.ron"), 1).starts_with("error: slide.ron:9:"));
}

#[test]
fn its_picture_never_replaces_a_file_that_it_reads() {
    let complaint = failure(&mut run(workshop().path(), "play lamp.json -o lamp.png"), 1);
    assert!(complaint.contains("one of the files being read"));
}
