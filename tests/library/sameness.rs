//! The picture does not depend on the bands, the memory, the way in, or what was drawn before.

use embedded_graphics::pixelcolor::{Rgb565, Rgb888, RgbColor};
use microraster::{Frame, Renderer, Shading};

use crate::seeds::each_seed;
use crate::support::draw::{Setup, dirty};
use crate::support::image::Image;
use crate::support::model::Model;
use crate::support::panel::{BusFault, Panel};
use crate::support::world::{Look, Object, Shot};

const _: () = {
    const fn is_shared_by_cores<T: Sync>() {}
    is_shared_by_cores::<Frame<'static, Rgb565>>();
};

#[test]
fn any_band_height_and_memory_give_the_same_bytes() {
    each_seed(300, |dice| {
        let setup = dice.setup();
        let (screen, world) = (setup.screen(), dice.world(setup.size));
        let (whole, stats) = world.draw::<Rgb565>(&setup);
        assert_eq!(stats.refused, None);

        let (rows, bytes) = (dice.pick(&[1, 3, 16, 65]), dice.pick(&[1024, 1500, 4096]));
        world.on_canvases::<Rgb565>(&setup, rows, bytes).0.assert_same(&whole, &screen, "canvases");
        for spare in [dice.pick(&[0, 4, 300]), dice.below(12_000), 300_000] {
            let rows = dice.pick(&[1, 2, 7, 24, 64, 300]);
            let way = format!("bands of {rows} rows with {spare} bytes spare");
            world.in_bands::<Rgb565>(&setup, rows, spare).assert_same(&whole, &screen, way);
        }
        let spare = dice.pick(&[0, 2000, 16_000, 100_000]);
        world.rendered::<Rgb565>(&setup, spare).assert_same(&whole, &screen, format!("{spare} bytes spare"));
    });
}

/// Only a `Frame`'s bands keep the depths of such faces as lists.
#[test]
fn large_faces_that_hide_and_cross_each_other_are_the_same_in_bands() {
    each_seed(60, |dice| {
        let setup = Setup::new(dice.pick(&[240, 1000, 1100]), 150);
        let look = Look { image: Some(0), two_sided: true, ..Look::new(Shading::Unlit, Rgb888::WHITE) };
        let (width, disorder) = (dice.pick(&[0.01, 0.05, 0.5]), dice.pick(&[0.0, 0.1, 3.0]));
        let mut posts: Vec<_> = (0..dice.pick(&[3, 20, 90]))
            .map(|index| {
                let post = Object::new(Model::sheet(1), look).turned(5.0, disorder * dice.number(-20.0..20.0), 0.0);
                let z = disorder * dice.number(-0.3..0.3) - f64::from(index / 2) * 0.02;
                post.scaled(width, 2.0, 1.0).at(dice.number(-2.0..2.0), 0.0, z)
            })
            .collect();
        posts.push(
            Object::new(Model::sheet(1).tiled(5, 0.0), look)
                .turned(0.0, 20.0, 0.0)
                .scaled(6.0, 3.0, 1.0)
                .at(0.0, 0.0, -1.5),
        );
        let world = Shot::of(posts).world([Image::patches(16, 16)]);
        let banded = world.in_bands::<Rgb565>(&setup, dice.pick(&[5, 64]), 100_000);
        banded.assert_same(&world.draw::<Rgb565>(&setup).0, &setup.screen(), "bands");
    });
}

#[test]
fn a_square_with_one_corner_clipped_is_the_same_in_any_rows() {
    each_seed(300, |dice| {
        let setup = Setup::new(80, 160);
        let look = Look { image: Some(0), two_sided: true, ..Look::new(Shading::Unlit, Rgb888::WHITE) };
        let square = Object { turn: dice.vector(70.0), ..Object::new(Model::sheet(1).tiled(9, 0.0), look) };
        let world = Shot { depth: dice.number(2.0..2.8)..50.0, ..Shot::of([square]) }.world([Image::patches(16, 16)]);
        let in_rows = world.on_canvases::<Rgb565>(&setup, 8, 4096).0;
        in_rows.assert_same(&world.draw::<Rgb565>(&setup).0, &setup.screen(), "rows");
    });
}

#[test]
fn partial_updates_and_failed_sends_end_in_the_picture_of_a_full_refresh() {
    each_seed(40, |dice| {
        let setup = dice.setup();
        let (screen, mut world, mut panel) = (setup.screen(), dice.world(setup.size), Panel::new(setup.size));
        let mut memory = dirty(Renderer::<Rgb565>::least_memory(&screen) + dice.pick(&[500, 4000, 12_000, 100_000]));
        let mut renderer = Renderer::<Rgb565>::new(screen, &mut memory).unwrap();
        for frame in 0..60 {
            dice.change(&mut world, setup.size);
            panel.good_for = if dice.one_in(12) { dice.below(panel.pixels.len() / 2) } else { usize::MAX };
            match world.render(&mut renderer, &mut panel) {
                Ok(_) => panel.assert_same(&world.draw::<Rgb565>(&setup).0, &screen, format!("frame {frame}")),
                // What a panel shows after a fault on its bus is anyone's guess.
                Err(BusFault) => panel.pixels.fill(None),
            }
        }
    });
}
