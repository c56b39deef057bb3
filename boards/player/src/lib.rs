//! Plays the demos. The buttons, in the board's order: next demo, previous demo, next shading, pause.
//!
//! `MICRORASTER_DEMO`, at build time, names the demo to start with and stay on.
#![no_std]
#![forbid(unsafe_code)]

use microraster::{Quaternion, Shading};
use microraster_demos::{Demo, DemoFormat, Input};
use microraster_rp::{Buttons, Core1, Lcd, Renderer, limit_fps, memory};

/// The demos move a fixed step each frame, and the panels refresh no faster than this.
const FPS: u32 = 60;
/// How long each demo is shown, until someone chooses one.
const TOUR_FRAMES: u32 = 600;
const CHOSEN: Option<&str> = option_env!("MICRORASTER_DEMO");
/// `None` is the demo's own.
const SHADINGS: [Option<Shading>; 6] = [
    None,
    Some(Shading::Points),
    Some(Shading::Wireframe),
    Some(Shading::Flat),
    Some(Shading::Gouraud),
    Some(Shading::Phong),
];

/// Plays the demos on a colour panel. `attitude` is asked once a frame which way the board is turned.
pub fn play(lcd: Lcd, core1: Core1, buttons: Buttons, mut attitude: impl FnMut() -> Option<Quaternion>) -> ! {
    let screen = lcd.screen();
    let mut renderer = Renderer::new(lcd, core1, memory!());
    let mut player = Player::new(buttons);
    loop {
        let demo = player.demo();
        renderer.set_screen(demo.screen(screen));
        while let Some(input) = player.next_frame() {
            let input = attitude().map_or(input, |attitude| input.attitude(attitude));
            renderer.render(|scene| demo.draw(scene, &input));
        }
    }
}

/// Which demo is playing, and how far it has got.
pub struct Player<F: DemoFormat> {
    buttons: Buttons,
    demos: &'static [Demo<F>],
    current: usize,
    frame: u32,
    shading: usize,
    paused: bool,
    touring: bool,
}

impl<F: DemoFormat> Player<F> {
    const FIRST: usize = match CHOSEN {
        Some(name) => Demo::<F>::position(name).expect("MICRORASTER_DEMO is not the name of a demo"),
        None => 0,
    };

    /// Starts at the first demo, and limits the frame rate.
    pub fn new(buttons: Buttons) -> Self {
        limit_fps(FPS);
        let (demos, touring) = (Demo::ALL, CHOSEN.is_none());
        Self { buttons, demos, current: Self::FIRST, frame: 0, shading: 0, paused: false, touring }
    }

    /// The demo to play from now on.
    pub fn demo(&self) -> &'static Demo<F> {
        let demo = &self.demos[self.current];
        defmt::info!("demo: {=str}", demo.name);
        demo
    }

    /// What the demo's next frame is drawn from, or `None` when another demo takes over.
    pub fn next_frame(&mut self) -> Option<Input<F>> {
        let pressed = self.buttons.pressed();
        self.touring &= pressed.is_none();
        match pressed {
            Some(0) => return self.skip(1),
            Some(1) => return self.skip(self.demos.len() - 1),
            Some(2) => self.shading = (self.shading + 1) % SHADINGS.len(),
            Some(_) => self.paused = !self.paused,
            None if self.touring && self.frame == TOUR_FRAMES => return self.skip(1),
            None => {}
        }
        let input = Input::new(self.frame);
        self.frame = self.frame.wrapping_add(u32::from(!self.paused));
        Some(SHADINGS[self.shading].map_or(input, |shading| input.shading(shading)))
    }

    fn skip(&mut self, demos: usize) -> Option<Input<F>> {
        self.current = (self.current + demos) % self.demos.len();
        (self.frame, self.shading, self.paused) = (0, 0, false);
        None
    }
}
