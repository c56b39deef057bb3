//! Textures of every kind, against the reference.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use glam::{DVec3, dvec3};
use microraster::Shading::{Flat, Gouraud, Unlit};
use microraster::{Blend, Filter, Wrap};

use crate::likeness::{SETUP, assert_like_reference, colors, each, pairs};
use crate::support::image::Image;
use crate::support::model::Model;
use crate::support::world::{Lamp, Lens, Look, Object, Shot, Source};
use crate::surfaces::{CLAY, FILLED, LIT};

const TEXTURED: Look = Look { image: Some(0), ..Look::new(Unlit, Rgb888::WHITE) };

fn stored(image: Image, direct: bool) -> Image {
    if direct { image.direct() } else { image }
}

/// It runs away from the camera and through the near plane.
fn slope(model: Model) -> Object {
    Object::new(model, TEXTURED).turned(-65.0, 10.0, 25.0).scaled(3.0, 3.0, 3.0).at(0.0, -0.5, 0.0)
}

#[test]
fn any_size_is_mapped_in_perspective() {
    let sizes = [(1, 1), (2, 2), (16, 4), (2, 16), (13, 7), (1, 9)];
    each(pairs(&sizes, &pairs(&[true, false], &[1, 20])), |&((width, height), (direct, cells)), name| {
        let image = stored(Image::patches(width, height), direct);
        assert_like_reference(&Shot::of([slope(Model::sheet(cells).tiled(2, -1.0))]).world([image]), name);
    });
}

#[test]
fn a_texel_for_each_pixel_is_copied_exactly() {
    each(pairs(&[(256, 64), (96, 96), (4096, 2), (3, 4096)], &[true, false]), |&((width, height), direct), _| {
        let image = Image::patches(width, height);
        let sheet = Object::new(Model::sheet(1), TEXTURED).scaled(f64::from(width) / 2.0, f64::from(height) / 2.0, 1.0);
        let corner = DVec3::new(f64::from(width) / 2.0 - 64.0, 48.0 - f64::from(height) / 2.0, 0.0);
        let shot = Shot { lens: Lens::Height(96.0), eye: DVec3::Z, ..Shot::of([Object { position: corner, ..sheet }]) };
        let (panel, _) = shot.world([stored(image.clone(), direct)]).draw::<Rgb565>(&SETUP);
        for point in panel.bounding_box().points().filter(|point| point.x < width as i32 && point.y < height as i32) {
            let index = image.indices[(point.y * width as i32 + point.x) as usize];
            assert_eq!(panel.at(point).unwrap().into_storage(), image.palette[usize::from(index)], "{point}");
        }
    });
}

#[test]
fn each_wrap_and_filter() {
    let wraps = [[Wrap::Repeat; 2], [Wrap::Clamp; 2], [Wrap::Repeat, Wrap::Clamp], [Wrap::Clamp, Wrap::Repeat]];
    each(
        pairs(&wraps, &pairs(&[Filter::Nearest, Filter::Bilinear], &[true, false])),
        |&(wrap, (filter, direct)), name| {
            let mut image = stored(Image::patches(5, 4), direct);
            (image.wrap, image.filter) = (wrap, filter);
            let sheet =
                Object::new(Model::sheet(1).tiled(2, -0.5), TEXTURED).turned(-20.0, 15.0, 10.0).scaled(1.4, 1.4, 1.4);
            assert_like_reference(&Shot::of([sheet]).world([image]), name);
        },
    );
}

#[test]
fn what_is_behind_shows_through_a_colour_key() {
    each(pairs(&[Filter::Nearest, Filter::Bilinear], &[true, false]), |&(filter, direct), name| {
        let mut image = stored(Image::patches(8, 8), direct);
        (image.key, image.filter) = (Some(1), filter);
        let fence = Object::new(Model::sheet(1), TEXTURED).turned(0.0, 25.0, 0.0);
        let behind = Object::new(Model::sphere(8), Look::new(Unlit, CLAY)).at(0.0, 0.0, -2.0);
        assert_like_reference(&Shot::of([fence, behind]).world([image]), name);
    });
}

#[test]
fn a_texture_is_lit_and_tinted_in_every_shading() {
    let looks = [(Rgb888::WHITE, 0.0), (Rgb888::new(150, 150, 150), 0.0), (CLAY, 0.0), (Rgb888::WHITE, 0.4)];
    each(pairs(&FILLED, &pairs(&looks, &[true, false])), |&(shading, ((color, specular), direct)), name| {
        let look = Look { shading, color, specular: (specular, 10), ..TEXTURED };
        let ball = Object::new(Model::sphere(7), look).turned(20.0, 30.0, 0.0);
        assert_like_reference(&Shot::of([ball]).world([stored(Image::patches(16, 8), direct)]), name);
    });
}

#[test]
fn a_large_face_of_each_kind_of_texture_takes_a_coloured_light() {
    let kinds =
        [(16, None, Blend::Opaque), (8, Some(1), Blend::Opaque), (7, None, Blend::Opaque), (8, None, Blend::Add)];
    each(pairs(&pairs(&kinds, &[true, false]), &[0.7, 6.0]), |&(((side, key, blend), direct), strength), name| {
        let look = Look { shading: Flat, color: Rgb888::new(255, 160, 220), blend, ..TEXTURED };
        let mut shot = Shot::of([Object { looks: vec![look], ..slope(Model::sheet(2)) }]);
        shot.lamps = vec![Lamp(Source::Directional(dvec3(1.0, -3.0, -1.0)), Rgb888::new(255, 200, 60), strength)];
        let mut image = stored(Image::patches(side, side), direct);
        image.key = key;
        assert_like_reference(&shot.world([image]), name);
    });
}

#[test]
fn a_sphere_map_follows_the_normal_on_screen() {
    each(pairs(&FILLED, &[DVec3::ONE, dvec3(1.3, 1.0, -0.7)]), |&(shading, scale), name| {
        let ring =
            Object::new(Model::torus(10), Look { shading, sphere_map: true, ..TEXTURED }).turned(60.0, 20.0, 0.0);
        assert_like_reference(&Shot::of([Object { scale, ..ring }]).world([Image::patches(6, 4)]), name);
    });
}

#[test]
fn a_mipmap_is_taken_whose_texels_are_about_a_pixel() {
    // Each level is one shade of blue.
    let levels = |side| Image::new(Size::new_equal(side), 9, &[1, 2, 3, 4, 5, 6, 7], |level, _, _| level as usize);
    let sizes = [(80.0, 0), (56.0, 0), (32.0, 1), (16.0, 2), (8.0, 3), (4.0, 4)];
    each(pairs(&sizes, &[64, 60]), |&((pixels, level), side), _| {
        let sheet = Object::new(Model::sheet(1), TEXTURED).scaled(pixels / 2.0, pixels / 2.0, 1.0);
        let shot = Shot { lens: Lens::Height(96.0), eye: DVec3::Z, ..Shot::of([sheet]) };
        let (panel, _) = shot.world([levels(side)]).draw::<Rgb565>(&SETUP);
        assert_eq!(panel.at(Point::new(64, 47)).unwrap().b(), level + 1);
    });
}

#[test]
fn a_mipmap_that_is_one_texel_wide_or_high_is_still_mapped() {
    // Level 2 is 16 texels by one, and its second half is blue.
    each([(64, 4), (4, 64)], |&(width, height), _| {
        let halves = |level, column: u32, row: u32| usize::from(level == 2) * (1 + (column + row) as usize / 8);
        let sheet = Object::new(Model::sheet(1), TEXTURED).scaled(8.0, 8.0, 1.0);
        let shot = Shot { lens: Lens::Height(96.0), eye: DVec3::Z, ..Shot::of([sheet]) };
        let image = Image::new(Size::new(width, height), 7, &[0, 1, 31], halves);
        let (panel, _) = shot.world([image]).draw::<Rgb565>(&SETUP);
        assert_eq!([(59, 43), (69, 53)].map(|(x, y)| panel.at(Point::new(x, y)).unwrap().b()), [1, 31]);
    });
}

#[test]
fn each_kind_of_texture_fades_into_fog_under_dim_and_glaring_light() {
    let kinds =
        [(8, None, Blend::Opaque), (8, Some(1), Blend::Opaque), (8, None, Blend::Alpha(150)), (7, None, Blend::Opaque)];
    let fogs = [(2.5, 7.0), (-20.0, 60.0), (3.5, 3.6)];
    each(
        pairs(&pairs(&kinds, &[true, false]), &pairs(&pairs(&[Unlit, Gouraud], &[0.4, 1.5]), &fogs)),
        |&(((side, key, blend), direct), ((shading, strength), (start, end))), name| {
            let look = Look { shading, blend, fog: Some((Rgb888::new(90, 140, 255), start, end)), ..TEXTURED };
            let floor = Object::new(Model::sheet(2), look).turned(-90.0, 0.0, 0.0).scaled(6.0, 6.0, 6.0);
            let mut shot = Shot::of([floor.at(0.0, -1.0, -2.0)]);
            shot.lamps = vec![Lamp(Source::Directional(dvec3(1.0, -3.0, -1.0)), Rgb888::WHITE, strength)];
            let mut image = stored(Image::patches(side, 8), direct);
            image.key = key;
            assert_like_reference(&shot.world([image]), name);
        },
    );
}

#[test]
fn a_distant_floor_takes_the_mean_of_its_texels() {
    let checks = |level, column, row| if level == 0 { (column + row) as usize % 2 } else { 2 };
    each(pairs(&[1, 30], &[Filter::Nearest, Filter::Bilinear]), |&(cells, filter), _| {
        let mut image = Image::new(Size::new(16, 16), 5, &[0, 0xffff, 0x8410], checks);
        image.filter = filter;
        let floor =
            Object::new(Model::sheet(cells).tiled(8, 0.0), TEXTURED).turned(-90.0, 0.0, 0.0).scaled(20.0, 20.0, 20.0);
        let shot = Shot { eye: DVec3::Y, target: dvec3(0.0, 1.0, -9.0), ..Shot::of([floor]) };
        let picture = colors(&shot.world([image]).draw::<Rgb565>(&SETUP).0);
        let (far, near) = (&picture[128 * 55..128 * 60], &picture[128 * 80..]);
        assert!(far.iter().all(|color| (color.y - 0.5).abs() < 0.03), "the distance sparkles");
        assert!(near.iter().any(|color| (color.y - 0.5).abs() > 0.2), "the foreground is blurred");
    });
}

#[test]
fn each_size_of_square_is_lit_with_and_without_a_highlight() {
    let images = [(16, false), (32, false), (64, false), (128, false), (256, false), (8, false), (8, true), (12, true)];
    each(
        pairs(&images, &pairs(&LIT, &[(0.0, 1), (0.5, 3), (0.5, 40)])),
        |&((side, direct), (shading, specular)), name| {
            let patch = |_, column, row| (column * 4 / side + row * 3 / side * 2) as usize;
            let image = Image::new(Size::new(side, side), 1, &[0xc800, 0x0600, 0x4a7a, 0xbdf7, 0x8410], patch);
            let look = Look { shading, specular, ..TEXTURED };
            let objects =
                [Object::new(Model::sphere(12), look), Object { looks: vec![look], ..slope(Model::sheet(1)) }];
            assert_like_reference(&Shot::of(objects).world([stored(image, direct)]), name);
        },
    );
}
