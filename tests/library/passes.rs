//! The passes of a picture are planned well, and can be taken in any order, as two cores take them.

use std::cell::Cell;
use std::ops::Range;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use microraster::{Damage, Frame, Pace, Scene};

use crate::seeds::each_seed;
use crate::support::draw::dirty;
use crate::support::panel::Panel;

/// Sends what changed in the frame's rows, with the margins as plain background.
fn send(frame: &Frame<'_, Rgb565>, damage: &mut Damage, band_rows: usize, panel: &mut Panel<Rgb565>) {
    let length = 4 * band_rows * panel.size.width as usize;
    let (mut pixels, mut depths) = (vec![77; length], vec![0xabcd; if frame.needs_depths() { length } else { 0 }]);
    let mut bands = damage.update(frame);
    while let Some(band) = bands.next_with_margins(frame, frame.screen().band_pixels(length, length)) {
        for margin in &band.margins {
            panel.fill_solid(margin, RawU16::new(frame.background()).into()).unwrap();
        }
        panel.show(&frame.draw(band.drawn, &mut pixels, &mut depths).unwrap());
    }
}

#[test]
fn passes_in_any_order_and_bands_with_margins_give_the_picture_of_a_full_refresh() {
    each_seed(30, |dice| {
        let setup = dice.setup();
        let (screen, mut world, mut panel) = (setup.screen(), dice.world(setup.size), Panel::new(setup.size));
        let bytes = Frame::<Rgb565>::least_memory(&screen) + dice.pick(&[0, 1000, 4000, 50_000]);
        let (mut damage, mut pace, mut memory) = (Damage::new(screen), Pace::UNKNOWN, dirty(bytes));
        for picture in 0..20 {
            dice.change(&mut world, setup.size);
            let built = world.build();
            let mut frame = Frame::<Rgb565>::new(screen, &mut memory).unwrap();
            let (mut row, mut planned) = (0, Vec::<Range<u32>>::new());
            while row < setup.size.height {
                planned.push(frame.plan(&pace, row..setup.size.height));
                row = planned[planned.len() - 1].end;
            }
            while !planned.is_empty() {
                let rows = planned.swap_remove(dice.below(planned.len()));
                let recorded = frame.record_rows(rows.clone(), |scene| built.describe(scene));
                assert!(recorded.start == rows.start && !recorded.is_empty() && recorded.end <= rows.end);
                planned.extend(Some(recorded.end..rows.end).filter(|rest| !rest.is_empty()));
                pace.learn(frame.pace(), &rows);
                send(&frame, &mut damage, dice.pick(&[1, 3, 40]), &mut panel);
            }
            panel.assert_same(&world.draw::<Rgb565>(&setup).0, &screen, format!("picture {picture}"));
        }
    });
}

#[test]
fn no_pass_is_wasted_on_a_scene_that_jumps_between_two_states() {
    let (mut memory, runs) = (dirty(16_000), Cell::new(0));
    let mut frame = Frame::<Rgb565>::new(Size::new(320, 240), &mut memory).unwrap();
    for picture in 0..12 {
        // About two arenas of dots, crowded into the top or the middle.
        let describe = |scene: &mut Scene<'_, Rgb565>| {
            runs.set(runs.get() + 1);
            for dot in 0..1500 {
                let at = Point::new(dot % 300, picture % 2 * 60 + dot % 97);
                let Ok(()) = scene.fill_solid(&Rectangle::new(at, Size::new(1, 1)), Rgb565::RED);
            }
        };
        let (mut row, mut passes) = (0, 0);
        runs.set(0);
        while row < 240 {
            (row, passes) = (frame.record(row, describe).end, passes + 1);
        }
        assert!(picture < 2 || runs.get() == passes && passes <= 4, "{} runs for {passes} passes", runs.get());
    }
}
