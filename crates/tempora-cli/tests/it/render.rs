use std::fs;

use gif::Repeat;
use tempfile::TempDir;
use tempora::Image;

use crate::art::*;
use crate::{failure, run, stdout};

fn render(folder: &TempDir, arguments: &str) -> String {
    stdout(&mut run(folder, &format!("render {arguments}")))
}

/// The frames of the same arguments as a PNG sequence, which loses nothing.
fn true_frames(folder: &TempDir, arguments: &str) -> Vec<Image> {
    let scratch = TempDir::new().unwrap();
    stdout(run(folder, &format!("render {arguments} --out")).arg(scratch.path().join("####.png")));
    listing(&scratch).iter().map(|name| picture(&scratch, name)).collect()
}

#[test]
fn a_png_shows_the_moment_asked_for() {
    let folder = workshop();
    assert_eq!(render(&folder, "slide.ron -o a.png"), "Saved a.png: 64x16, at 0 s.\n");
    assert_eq!(left_edge(&picture(&folder, "a.png")), Some(0));
    for (moment, edge) in [("500ms", 30), ("0.25", 15), ("18f@24", 45), ("31536000s", 60)] {
        render(&folder, &format!("slide.ron -o a.png --at {moment}"));
        assert_eq!(left_edge(&picture(&folder, "a.png")), Some(edge), "{moment}");
    }
}

#[test]
fn the_scene_is_scaled_to_fit_the_size_over_the_background() {
    let folder = workshop();
    render(&folder, "slide.ron -o big.png --at 0.5 --scale 3");
    let big = picture(&folder, "big.png");
    assert_eq!(
        (big.size().into(), left_edge(&big), big.pixel(0, 0)),
        ((192, 48), Some(90), Some(BLUE))
    );

    render(&folder, "slide.ron -o wide.png --at 0.5 --size 328x32 --background ff0000");
    let wide = picture(&folder, "wide.png");
    assert_eq!(
        (wide.size().into(), left_edge(&wide), wide.pixel(0, 0)),
        ((328, 32), Some(160), Some(RED))
    );
}

#[test]
fn a_sequence_has_a_file_for_each_frame_before_the_end() {
    let folder = workshop();
    render(&folder, "slide.ron -o new/deep/f-##.png --from 200ms --to 600ms --fps 10");
    let names = listing(folder.path().join("new/deep"));
    assert_eq!(Vec::from_iter(&names), ["f-00.png", "f-01.png", "f-02.png", "f-03.png"]);
    let edges = names.iter().map(|name| left_edge(&picture(&folder, &format!("new/deep/{name}"))));
    assert_eq!(Vec::from_iter(edges.flatten()), [12, 18, 24, 30]);

    let shorter = run(&folder, "render slide.ron -o new/deep/f-##.png --fps 3").output().unwrap();
    assert!(String::from_utf8_lossy(&shorter.stderr).contains("f-03.png is left from a longer"));
}

#[test]
fn a_whole_number_of_frames_gains_no_extra_one_at_any_rate() {
    let folder = workshop();
    for (range, frames) in
        [("3f@11 --fps 11", 3), ("6f@13 --fps 13", 6), ("101ms --fps 10", 2), ("1ticks", 1)]
    {
        assert_eq!(
            true_frames(&folder, &format!("slide.ron --to {range}")).len(),
            frames,
            "{range}"
        );
    }
}

#[test]
fn a_gif_shows_the_true_frames_and_its_delays_carry_their_rounding() {
    let folder = workshop();
    assert_eq!(render(&folder, "slide.ron -o a.gif"), "Saved a.gif: 64x16, 30 frames at 30 fps.\n");
    let (pictures, delays, repeat) = watch_gif(&folder, "a.gif");
    assert_eq!(pictures, true_frames(&folder, "slide.ron"));
    assert_eq!((delays, repeat), ([3, 4, 3].repeat(10), Repeat::Infinite));
    for fps in [7, 24, 49, 50] {
        render(&folder, &format!("slide.ron -o a.gif --fps {fps}"));
        let delays = watch_gif(&folder, "a.gif").1;
        assert!(delays.iter().sum::<u16>() == 100 && delays.iter().all(|&delay| delay >= 2));
    }
}

#[test]
fn a_gif_holds_a_still_picture_however_long_it_lasts() {
    let folder = workshop();
    render(&folder, "lamp.json --clip blink -o a.gif --plays 3");
    let (pictures, delays, repeat) = watch_gif(&folder, "a.gif");
    let colors = [RED, BLUE, GREEN, BLUE, GREEN];
    assert_eq!(pictures, colors.map(|color| Image::filled(4, 4, color).unwrap()));
    assert_eq!((delays, repeat), (vec![10, 30, 20, 30, 20], Repeat::Finite(2)));

    render(&folder, "slide.ron -o a.gif --to 700s --fps 1 --plays 1");
    let (pictures, delays, _) = watch_gif(&folder, "a.gif");
    assert_eq!(Vec::from_iter(pictures.iter().filter_map(left_edge)), [0, 60, 60]);
    assert_eq!(delays, [100, 65_535, 4_365]);
    assert!(!bytes(&folder, "a.gif").windows(8).any(|bytes| bytes == b"NETSCAPE"));
}

#[test]
fn a_transparent_gif_leaves_no_trail() {
    let (folder, arguments) = (workshop(), "slide.ron --background transparent --fps 10");
    render(&folder, &format!("{arguments} -o a.gif"));
    let pictures = watch_gif(&folder, "a.gif").0;
    assert_eq!(pictures, true_frames(&folder, arguments));
    assert_eq!(pictures[5].pixel(1, 8), Some([0; 4]));
}

#[test]
fn a_gif_of_too_many_colours_is_close_and_keeps_flat_areas_exact() {
    let folder = workshop();
    let flat = [201, 99, 131, 255];
    let wash = |x, y| if y < 8 { flat } else { [x as u8 * 4, y as u8 * 4, (x + y) as u8 * 2, 255] };
    paint(&folder, "wash.png", (64, 64), wash);
    render(&folder, "wash.png --grid 64 --clip default -o a.gif --background 000");
    let shown = &watch_gif(&folder, "a.gif").0[0];
    assert_eq!(shown.pixel(30, 3), Some(flat));
    let original = picture(&folder, "wash.png");
    let errors = shown.as_bytes().iter().zip(original.as_bytes()).map(|(a, b)| a.abs_diff(*b));
    assert!((1..=16).contains(&errors.max().unwrap()));
}

#[test]
fn a_gif_is_exact_up_to_255_colours() {
    let folder = workshop();
    for colours in [1, 2, 255, 256, 257] {
        paint(&folder, "ramp.png", (colours, 1), |x, _| [x as u8, (x / 256) as u8, 7, 255]);
        render(&folder, &format!("ramp.png --grid {colours}x1 --clip default -o a.gif"));
        let (shown, original) = (&watch_gif(&folder, "a.gif").0[0], picture(&folder, "ramp.png"));
        let wrong = shown.pixels().iter().zip(original.pixels()).filter(|(a, b)| a != b).count();
        assert_eq!(wrong, colours.saturating_sub(255) as usize, "{colours}");
    }
}

#[test]
fn an_apng_shows_the_true_frames_at_the_exact_rate() {
    let (folder, arguments) = (workshop(), "slide.ron --fps 60 --to 1.2s --background #00ff0080");
    render(&folder, &format!("{arguments} -o a.png --format apng --plays 2"));
    assert_eq!(
        watch_apng(&folder, "a.png"),
        (true_frames(&folder, arguments), vec![(1, 60); 72], 2)
    );
    render(&folder, "slide.ron -o B.APNG");
    assert_eq!(watch_apng(&folder, "B.APNG").2, 0);
}

#[test]
fn a_sheet_shows_its_clips_side_by_side() {
    let folder = workshop();
    render(&folder, "lamp.json -o a.png --at 50ms");
    let gallery = picture(&folder, "a.png");
    let middles =
        [1, 3].map(|quarter| gallery.pixel(gallery.width() * quarter / 4, gallery.height() / 2));
    assert_eq!(middles, [Some(RED), Some(BLUE)]);
}

#[test]
fn grids_and_folders_of_numbered_images_play_in_order() {
    let folder = workshop();
    let spaced = |x, y| match (x % 6, y) {
        (1..=4, 1..=4) => [RED, GREEN, BLUE][x as usize / 6],
        _ => BLACK,
    };
    paint(&folder, "spaced.png", (18, 6), spaced);
    for source in ["fly --clip wing", "spaced.png --grid 4x4 --margin 1 --spacing 2 --clip default"]
    {
        let expected = [RED, GREEN, BLUE].map(|color| Image::filled(8, 8, color).unwrap());
        assert_eq!(true_frames(&folder, &format!("{source} --fps 12 --scale 2")), expected);
    }
}

#[test]
fn the_bytes_are_the_same_on_every_run_and_number_of_threads() {
    let folder = workshop();
    for name in ["a.gif", "a.apng"] {
        let arguments = format!("render -o {name} --from 2s --to 2.3s --fps 10 --scale 0.5");
        let [one, three] = ["1", "3"].map(|threads| {
            let scene = format!("{ROOT}/assets/fireworks.ron");
            stdout(run(&folder, &arguments).arg(scene).env("RAYON_NUM_THREADS", threads));
            bytes(&folder, name)
        });
        assert!(one == three && one.len() > 2000, "{name}");
    }
}

#[test]
fn it_never_writes_over_a_file_that_it_reads() {
    let folder = workshop();
    let atlas = bytes(&folder, "lamp.png");
    for arguments in
        ["lamp.json -o lamp.png", "lamp.json -o fly/../lamp.png", "fly -o fly/wing_#.png"]
    {
        let complaint = failure(&mut run(&folder, &format!("render {arguments}")), 1);
        assert!(complaint.contains("one of the files being read"), "{complaint}");
    }
    assert_eq!((bytes(&folder, "lamp.png"), listing(folder.path().join("fly")).len()), (atlas, 3));
}

#[test]
fn a_failure_leaves_old_files_as_they_were_and_adds_none() {
    let folder = workshop();
    write(&folder, "old.gif", "old");
    write(&folder, "f0.png", "old");
    fs::create_dir(folder.path().join("f2.png")).unwrap();
    let before = listing(&folder);
    for (arguments, cause) in [
        // The clock runs out a few frames in.
        ("slide.ron -o old.gif --from 3155759999.9s", "error: "),
        ("slide.ron -o new/#.png --from 3155759999.9s", "error: "),
        ("slide.ron -o f#.png", "f2.png: it is not a regular file"),
        ("slide.ron -o slide.ron/a.gif", "cannot write slide.ron/a.gif"),
        (
            "lamp.json --clip blonk -o old.gif",
            r#"lamp.json: there is no clip "blonk"; did you mean "blink"?"#,
        ),
        ("slide.ron --clip blonk -o old.gif", "slide.ron: there is no clip"),
        ("absent.ron -o old.gif", "absent.ron"),
    ] {
        let complaint = failure(&mut run(&folder, &format!("render {arguments}")), 1);
        assert!(complaint.contains(cause), "{complaint}");
        assert_eq!(listing(&folder), before, "{arguments}");
        assert_eq!([bytes(&folder, "old.gif"), bytes(&folder, "f0.png")], [b"old"; 2]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_is_killed_leaves_nothing() {
    let folder = workshop();
    let before = listing(&folder);
    let mut child = run(&folder, "render slide.ron -o f#.png --to 9000s").spawn().unwrap();
    let has_written = || {
        let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten();
        open.map(|entry| entry.path()).any(|file| {
            fs::read_link(&file).is_ok_and(|target| target.to_string_lossy().ends_with("(deleted)"))
                && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
        })
    };
    tempora_testing::wait_until("frames have been written", has_written);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(listing(&folder), before);
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through_and_a_read_only_file_is_kept() {
    let folder = workshop();
    write(&folder, "real.png", "old");
    std::os::unix::fs::symlink("real.png", folder.path().join("link.png")).unwrap();
    render(&folder, "slide.ron -o link.png");
    assert_eq!(left_edge(&picture(&folder, "real.png")), Some(0));

    let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
    fs::set_permissions(folder.path().join("real.png"), read_only).unwrap();
    assert!(failure(&mut run(&folder, "render slide.ron -o real.png"), 1).contains("read-only"));
}

#[test]
fn options_that_make_no_sense_are_refused_with_the_remedy() {
    let folder = workshop();
    let before = listing(&folder);
    for (arguments, remedy) in [
        ("-o a.mp4", ".png, .gif or .apng"),
        ("-o frames/", "####.png"),
        ("-o a.png --to 2s", "NAME-####.png"),
        ("-o a.gif --at 2s", "--from"),
        ("-o a.png --plays 2", "GIF"),
        ("-o a.gif --fps 60", "APNG"),
        ("-o a.gif --from 2s --to 2s", "later"),
        ("-o a.gif --to 99999999s", "a million frames"),
        ("-o a.png --scale 1000", "16384 px"),
        ("-o a.png --at soon", "250ms"),
        ("-o a.png --size 0x9", "from 1 to"),
        ("-o a.png --background sky", "transparent"),
        ("-o a.png --margin 1", "--grid"),
    ] {
        let complaint = failure(&mut run(&folder, &format!("render slide.ron {arguments}")), 2);
        assert!(complaint.contains(remedy), "{arguments}: {complaint}");
    }
    assert_eq!(listing(&folder), before);
}
