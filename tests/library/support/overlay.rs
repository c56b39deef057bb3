//! The calls that embedded-graphics makes of a `DrawTarget`, kept so that they can be made of several.

use std::convert::Infallible;

use embedded_graphics::image::{Image, ImageRaw};
use embedded_graphics::mono_font::{MonoTextStyleBuilder, ascii};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::*;
use embedded_graphics::text::Text;

use super::dice::Dice;

#[derive(Clone, Debug)]
pub enum Call {
    Pixels(Vec<Pixel<Rgb888>>),
    Solid(Rectangle, Rgb888),
    Contiguous(Rectangle, Vec<Rgb888>),
    /// `fill_contiguous` with colours that repeat for ever.
    Endless(Rectangle, Vec<Rgb888>),
    Clear(Rgb888),
}

#[derive(Clone, Debug, Default)]
pub struct Overlay(pub Vec<Call>);

impl Overlay {
    pub fn draw<D: DrawTarget<Color: From<Rgb888>, Error = Infallible>>(&self, target: &mut D) {
        for call in &self.0 {
            let Ok(()) = match call {
                Call::Pixels(pixels) => {
                    target.draw_iter(pixels.iter().map(|&Pixel(at, color)| Pixel(at, color.into())))
                }
                Call::Solid(area, color) => target.fill_solid(area, (*color).into()),
                Call::Contiguous(area, colors) => target.fill_contiguous(area, colors.iter().map(|&c| c.into())),
                Call::Endless(area, colors) => target.fill_contiguous(area, colors.iter().cycle().map(|&c| c.into())),
                Call::Clear(color) => target.clear((*color).into()),
            };
        }
    }

    /// A primitive, text, image or bare call, on or near a screen of `size`.
    pub fn random(dice: &mut Dice<'_>, size: Size) -> Self {
        let (width, height) = (size.width as i32, size.height as i32);
        let point = |dice: &mut Dice<'_>| Point::new(dice.integer(-20..width + 10), dice.integer(-20..height + 10));
        let area = |dice: &mut Dice<'_>| {
            Rectangle::new(point(dice), Size::new(dice.integer(0..width + 9) as u32, dice.integer(0..30) as u32))
        };
        let call = match dice.below(12) {
            0 => Call::Pixels(dice.several(0..=40, |dice| Pixel(point(dice), dice.color()))),
            1 => Call::Solid(area(dice), dice.color()),
            2 => Call::Contiguous(area(dice), dice.several(0..=250, Dice::color)),
            3 if !dice.wild => Call::Endless(area(dice), dice.several(1..=7, Dice::color)),
            4 if dice.one_in(4) => Call::Clear(dice.color()),
            _ => {
                // embedded-graphics' own shapes overflow far from the screen.
                let wild = std::mem::take(&mut dice.wild);
                let drawn = Self::drawable([point(dice), point(dice), point(dice)], area(dice), dice);
                dice.wild = wild;
                return drawn;
            }
        };
        Self(vec![call])
    }

    fn drawable(points @ [a, b, c]: [Point; 3], area: Rectangle, dice: &mut Dice<'_>) -> Self {
        // embedded-graphics' joins of long, thick lines overflow.
        let is_long = [a - b, b - c, c - a].iter().any(|side| side.x.abs().max(side.y.abs()) > 150);
        let mut style =
            PrimitiveStyle::with_stroke(dice.color(), dice.pick(&[0, 1, 1, 2, 5]).min(if is_long { 1 } else { 5 }));
        style.fill_color = dice.one_in(2).then(|| dice.color());
        let (diameter, [start, sweep]) =
            (dice.below(50) as u32, [(); 2].map(|()| (f32::from(dice.byte()) * 2.0).deg()));
        let mut calls = Self::default();
        let target = &mut calls;
        let Ok(()) = match dice.below(13) {
            0 => Line::new(a, b).into_styled(style).draw(target),
            1 => area.into_styled(style).draw(target),
            2 => Circle::new(a, diameter).into_styled(style).draw(target),
            3 => Ellipse::new(a, area.size).into_styled(style).draw(target),
            4 => Triangle::new(a, b, c).into_styled(style).draw(target),
            5 => Arc::new(a, diameter, start, sweep).into_styled(style).draw(target),
            6 => Sector::new(a, diameter, start, sweep).into_styled(style).draw(target),
            7 => RoundedRectangle::with_equal_corners(area, Size::new(6, 4)).into_styled(style).draw(target),
            8 => Polyline::new(&points).into_styled(style).draw(target),
            9 | 10 => {
                let font = dice.pick(&[&ascii::FONT_4X6, &ascii::FONT_6X10, &ascii::FONT_10X20]);
                let builder = MonoTextStyleBuilder::new().font(font).text_color(dice.color());
                let mut style = dice.pick(&[builder, builder.underline(), builder.strikethrough()]).build();
                style.background_color = dice.one_in(2).then(|| dice.color());
                Text::new("Jig, 48\n@W_|", a, style).draw(target).map(drop)
            }
            kind => {
                let bytes: Vec<u8> = (0..3 * 21 * 17).map(|index| (index * 37 % 251) as u8).collect();
                let image = ImageRaw::<Rgb888>::new(&bytes, 21);
                let part = image.sub_image(&Rectangle::new(Point::new(3, 2), Size::new(4, 4)));
                if kind == 11 { Image::new(&image, a).draw(target) } else { Image::new(&part, a).draw(target) }
            }
        };
        calls
    }
}

impl OriginDimensions for Overlay {
    fn size(&self) -> Size {
        Size::new(2000, 2000)
    }
}

impl DrawTarget for Overlay {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        self.0.push(Call::Pixels(pixels.into_iter().collect()));
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb888>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), Infallible> {
        self.0.push(Call::Contiguous(*area, colors.into_iter().collect()));
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb888) -> Result<(), Infallible> {
        self.0.push(Call::Solid(*area, color));
        Ok(())
    }
}
