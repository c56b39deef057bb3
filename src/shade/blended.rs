//! Translucency and holes, for any painter.

use core::marker::PhantomData;

use crate::color::{Blend, PixelFormat};
use crate::hardware::Field;
use crate::raster::Painter;

/// A painter whose colours are blended, or which leaves holes by returning `false`.
#[derive(Clone, Copy)]
pub struct Blended<F, P> {
    painter: P,
    code: u32,
    format: PhantomData<F>,
}

impl<F, P> Blended<F, P> {
    /// `code` is a [`Blend::code`].
    #[inline(always)]
    pub fn new(painter: P, code: u32) -> Self {
        Self { painter, code, format: PhantomData }
    }
}

impl<F: PixelFormat, P: Painter<F::Word, N>, const N: usize> Painter<F::Word, N> for Blended<F, P> {
    const OPAQUE: bool = false;
    const IS_SELDOM: bool = P::IS_SELDOM;
    const IS_OFTEN_LARGE: bool = P::IS_OFTEN_LARGE;
    const LANES: u32 = P::LANES;
    const SLACK: [u32; N] = P::SLACK;

    #[inline(always)]
    fn pack(&self, values: [i32; N]) -> [i32; N] {
        self.painter.pack(values)
    }

    #[inline(always)]
    fn seed(&self, lanes: [i32; N]) -> [i32; N] {
        self.painter.seed(lanes)
    }

    #[inline(always)]
    fn fields(&self) -> Option<[Field; 2]> {
        self.painter.fields()
    }

    #[inline(always)]
    fn minifies(&self) -> bool {
        self.painter.minifies()
    }

    #[inline(always)]
    fn minify(&mut self, across: &[i32; N], down: &[i32; N]) {
        self.painter.minify(across, down);
    }

    #[inline(always)]
    fn paint(&self, lanes: &[i32; N], pixel: &mut F::Word) -> bool {
        let mut over = F::word(0);
        if !self.painter.paint(lanes, &mut over) {
            return false;
        }
        let opaque = self.code == Blend::OPAQUE;
        *pixel = if opaque { over } else { Blend::apply::<F>(self.code, *pixel, over) };
        opaque
    }
}
