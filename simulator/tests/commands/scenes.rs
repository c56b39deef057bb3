use image::RgbImage;

use crate::{Folder, extent};

/// Ten pixels to the unit, with the origin in the middle. Keys for the object may follow.
const SCENE: &str = r##"size = [80, 60]
background = "#0000ff"
[camera]
height = 6
near = 1
far = 20
eye = [0, 0, 10]
target = [0, 0, 0]
[light]
direction = [0, -4, -3]
ambient = 0.2
diffuse = 0.5
[[object]]
model = "square.obj"
shading = "unlit"
"##;

fn draw(folder: &Folder, scene: &str, frame: u32) -> RgbImage {
    folder.write("scene.toml", scene);
    folder.render(&format!("scene.toml --color rgb888 --frame {frame}"))
}

#[track_caller]
fn assert_color(picture: &RgbImage, x: u32, y: u32, expected: [u8; 3]) {
    let found = picture.get_pixel(x, y).0;
    assert!((0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 4), "{found:?} is not {expected:?}");
}

#[test]
fn objects_and_the_camera_are_where_the_file_puts_them() {
    let folder = Folder::new();
    let placed = |keys: &str, frame| extent(&draw(&folder, &format!("{SCENE}{keys}"), frame));
    assert_eq!(placed("", 0), [30, 20, 50, 40]);
    assert_eq!(placed("translate = [1, 1, 0]\nscale = 0.5", 0), [45, 15, 55, 25]);
    assert_eq!(placed("scale = [2, 0.5, 1]\nrotate = [0, 0, 30]\nspin = [0, 0, 20]", 3), [35, 10, 45, 50]);
    assert_eq!(placed("move = [0.5, 0, 0]", 4), [50, 20, 70, 40]);
    // z turns first, so the long side is upright when x foreshortens it.
    assert_eq!(placed("scale = [2, 0.5, 1]\nrotate = [0, 0, 90]\nspin = [30, 0, 0]", 2), [35, 20, 45, 40]);
    assert_eq!(extent(&draw(&folder, &SCENE.replace("[light]", "move = [0, 0.5, 0]\n[light]"), 2)), [30, 30, 50, 50]);
}

#[test]
fn a_tiny_scale_on_a_huge_model_is_exact() {
    let folder = Folder::new();
    folder.write("square.obj", "v -1e5 -1e5 0\nv 1e5 -1e5 0\nv 1e5 1e5 0\nv -1e5 1e5 0\nf 1 2 3 4\n");
    assert_eq!(extent(&draw(&folder, &format!("{SCENE}scale = 0.00002"), 0)), [20, 10, 60, 50]);
}

#[test]
fn surfaces_follow_the_lighting_formula_and_their_keys() {
    let folder = Folder::new();
    let lit = SCENE.replace("unlit", "flat");
    let lamp = "[[lamp]]\ndirection = [0, 0, -1]\ncolor = '#0f0'\nstrength = 0.25";
    let cases = [
        (format!("{SCENE}color = '#ff8000'"), [255, 128, 0]),
        (format!("{lit}color = '#ff8000'"), [128, 64, 0]),
        // The half vector is 26.6 degrees from the normal, and that cosine squared is 0.8.
        (format!("{lit}color = '#000'\nspecular = 0.5\nshininess = 4"), [82; 3]),
        (format!("{lit}{lamp}"), [128, 191, 128]),
        (format!("{SCENE}opacity = 0.25"), [64, 64, 255]),
        (format!("{SCENE}color = '#800000'\nadditive = true"), [128, 0, 255]),
        (format!("{SCENE}[fog]\nstart = 5\nend = 15"), [128, 128, 255]),
        (format!("{SCENE}rotate = [0, 180, 0]"), [0, 0, 255]),
        (format!("{SCENE}rotate = [0, 180, 0]\ntwo_sided = true"), [255; 3]),
    ];
    for (scene, expected) in cases {
        println!("{scene}");
        assert_color(&draw(&folder, &scene, 0), 44, 33, expected);
    }
}

#[test]
fn a_texture_stands_upright_and_its_key_leaves_a_hole() {
    let folder = Folder::new();
    let colors = [[255, 0, 0], [0, 255, 0], [255, 255, 0], [255, 0, 255]];
    RgbImage::from_fn(2, 2, |x, y| colors[(2 * y + x) as usize].into()).save(folder.0.path().join("a.png")).unwrap();
    let picture = draw(&folder, &format!("{SCENE}texture = 'a.png'\ncolor_key = '#ff00ff'"), 0);
    for ((x, y), expected) in
        [(35, 25), (45, 25), (35, 35), (45, 35)].into_iter().zip([colors[0], colors[1], colors[2], [0, 0, 255]])
    {
        assert_color(&picture, x, y, expected);
    }
}

#[test]
fn a_file_as_windows_saves_it_draws_the_same() {
    let folder = Folder::new();
    let typed =
        SCENE.replace('\n', "\r\n").replace("80, 60", "80.0, 60.0").replace("\"square.obj\"", r"'.\Square.OBJ'");
    assert_eq!(draw(&folder, &format!("\u{feff}{}", typed.replace("unlit", "Unlit")), 0), draw(&folder, SCENE, 0));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let folder = Folder::new();
    let faults = [
        ("background", "backround", "line 2: unknown key `backround`, expected one of `size`"),
        ("target", "traget", "line 8: unknown key `traget`"),
        ("shading", "shadeing", "line 15: unknown key `shadeing`"),
        ("[light]", "[lihgt]", "line 9: unknown key `lihgt`"),
        ("far = 20\n", "", "line 3: missing key `far`"),
        ("unlit", "smooth", "line 15: in `shading = \"smooth\"`: unknown shading"),
        ("#0000ff", "blue", "line 2: in `background = \"blue\"`: `blue` is not a colour"),
        ("[0, 0, 10]", "[0, 0, 10, 1]", "line 7: in `eye = [0, 0, 10, 1]`: found 4 numbers, expected 3"),
        ("[0, 0, 10]", "[0, 0, nan]", "line 7: in `eye = [0, 0, nan]`: NaN is out of range"),
        ("[0, 0, 10]", "[0, 0, 0]", "line 3: `eye` and `target` must differ"),
        ("80", "80000", "line 1: in `size = [80000, 60]`: 80000 is out of range"),
        ("far = 20", "far = 0.5", "line 3: `far` must be more than `near`"),
        ("height = 6", "height = 6\nfov_y = 40", "line 3: the camera needs one of"),
        ("0, -4, -3", "0, 0, 0", "line 10: in `direction = [0, 0, 0]`: a direction needs a length"),
        ("square.obj", "sqare.obj", "line 14: `sqare.obj` is missing"),
        ("square.obj", r"models\teapot.obj", r"write `/` for `\`"),
    ];
    for (right, wrong, expected) in faults {
        folder.write("scene.toml", &SCENE.replace(right, wrong));
        folder.fails("render scene.toml --out out.png", expected);
    }
    assert!(!folder.0.path().join("out.png").exists());
}

/// A scene is built in memory for the host and written as source for the board, and the two must agree.
#[test]
fn every_key_means_the_same_on_the_board() {
    let folder = Folder::new();
    folder.write("scene.toml", include_str!("every-key.toml"));
    let checks = |x: u32, y: u32| [(x / 4 + y / 4) % 2 * 255, x / 8 * 60, 0].map(|channel| channel as u8).into();
    RgbImage::from_fn(24, 16, checks).save(folder.0.path().join("image.png")).unwrap();
    let points =
        (0..81).map(|at| (at % 9, at / 9)).map(|(x, y)| format!("v {x} {y} {} 1 0.{x} 0.{y}\n", x * (8 - x) / 4));
    let faces = (1..72).filter(|at| at % 9 != 0).map(|at| format!("f {at} {} {} {}\n", at + 1, at + 10, at + 9));
    folder.write("ridge.obj", &points.chain(faces).collect::<String>());

    assert_same_on_the_board(&folder);
}

/// No demo has mipmaps in fog or under a tint, and each has loops of its own.
#[test]
fn mipmaps_in_fog_and_under_a_tint_are_the_same_on_the_board() {
    for (setting, color) in [("fog = { start = 2, end = 20, color = '#8090ff' }", "#ffffff"), ("", "#ffc080")] {
        let folder = Folder::new();
        // Most of its mipmaps are one texel high.
        let stripes = |x: u32, y: u32| [x * 4, x % 8 * 32, y * 255].map(|channel| channel as u8).into();
        RgbImage::from_fn(64, 2, stripes).save(folder.0.path().join("image.png")).unwrap();
        let corners = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nvt 0 0\nvt 6 0\nvt 6 9\nvt 0 9\n";
        folder.write("floor.obj", &format!("{corners}f 1/1 2/2 3/3 4/4\n"));
        let scene = format!(
            "size = [120, 90]
camera = {{ fov_y = 50, near = 0.5, far = 40, eye = [0, 1, 7], target = [0, 0, 0] }}
light = {{ direction = [1, -2, -2], ambient = 0.3, diffuse = 0.7 }}
{setting}
[[object]]
model = 'floor.obj'
shading = 'flat'
texture = 'image.png'
color = '{color}'
mipmaps = true
rotate = [0, 10, 20]
spin = [0, 9, -5]
"
        );
        folder.write("scene.toml", &scene);
        assert_same_on_the_board(&folder);
    }
}

fn assert_same_on_the_board(folder: &Folder) {
    folder.run("profile scene.toml --frames 0,3 --out board");
    for frame in [0, 3] {
        let host = folder.render(&format!("scene.toml --frame {frame}"));
        assert!(folder.picture(&format!("board/{frame}.png")) == host, "frame {frame} differs");
        assert!(host.pixels().collect::<std::collections::HashSet<_>>().len() > 100);
    }
}

#[test]
fn an_objects_colour_tints_the_plain_ground_of_its_texture() {
    let folder = Folder::new();
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    folder.write("square.obj", &format!("{corners}f 1/1 2/2 3/3\nf 1/1 3/3 4/4\n"));
    // Only the second triangle needs the picture.
    let paint = |x: u32, y: u32| if x + y < 20 { [(x * 90) as u8, (y * 70) as u8, 255] } else { [255, 255, 0] };
    image::RgbImage::from_fn(64, 64, |x, y| paint(x, y).into()).save(folder.0.path().join("paint.png")).unwrap();
    folder.write(
        "scene.toml",
        r##"size = [100, 100]
camera = { fov_y = 40, near = 1, far = 10, eye = [0, 0, 3], target = [0, 0, 0] }
object = [{ model = "square.obj", texture = "paint.png", color = "#00ffff", shading = "unlit" }]
"##,
    );
    let picture = folder.render("scene.toml");
    assert_eq!([(40, 40), (70, 70)].map(|(x, y)| picture.get_pixel(x, y).0), [[0, 255, 0]; 2]);
}
