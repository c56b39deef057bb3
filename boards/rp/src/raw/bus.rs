//! The SPI block, its two control lines and its DMA channel.

use core::sync::atomic::{AtomicU16, Ordering, fence};

use crate::{
    Wiring,
    hal::pac::{self, Interrupt},
};

/// The last channel that both chips have, to leave the low ones to the user.
const CHANNEL: usize = 11;

/// What DMA reads over and over for a run of one colour.
static REPEATED: AtomicU16 = AtomicU16::new(0);

/// Words for DMA to send.
#[repr(u32)] // copied by words
pub enum Words {
    /// The first words of a buffer.
    Buffer(&'static mut [u16]),
    /// The same word every time.
    Repeat(u16),
}

/// The wires to the panel.
pub struct Bus {
    spi: &'static pac::spi0::RegisterBlock,
    /// SSPCR0 without the frame size.
    format: u32,
    request: u8,
    cs: u32,
    dc: u32,
    /// Kept for as long as DMA reads it.
    sending: Option<Words>,
}

// SAFETY: the registers are the same from either core, and `Bus` is their only user.
unsafe impl Send for Bus {}

#[inline(always)]
fn dma() -> &'static pac::dma::RegisterBlock {
    // SAFETY: the address is the DMA block's. Only `CHANNEL` and interrupt line 1 are touched.
    unsafe { &*pac::DMA::PTR }
}

#[inline(always)]
fn set_pins(mask: u32, high: bool) {
    // SAFETY: the address is SIO's; these two registers change the given pins alone, atomically.
    unsafe {
        let sio = &*pac::SIO::PTR;
        if high {
            sio.gpio_out_set().write(|w| w.bits(mask))
        } else {
            sio.gpio_out_clr().write(|w| w.bits(mask))
        };
    }
}

impl Bus {
    /// Starts the SPI block, which is out of reset, at the peripheral clock over `2 * half_divisor`.
    pub fn new(wiring: &Wiring, half_divisor: u32) -> Self {
        use pac::dma::ch::ch_ctrl_trig::TREQ_SEL_A::{SPI0_TX, SPI1_TX};
        // Mode 3. In mode 0 the block idles between frames, which costs a tenth of the wire.
        const MODE_3: u32 = 0xC0;
        let (spi, request) =
            if wiring.spi_block() == 0 { (pac::SPI0::PTR, SPI0_TX) } else { (pac::SPI1::PTR, SPI1_TX) };
        // SAFETY: the address is an SPI block's, which `System` keeps from its user.
        let spi = unsafe { &*spi };
        let format = (half_divisor - 1) << 8 | MODE_3;
        let mut bus =
            Self { spi, format, request: request as u8, cs: 1 << wiring.cs, dc: 1 << wiring.dc, sending: None };
        bus.set_frame_bits(8);
        // SAFETY: 2 is the smallest valid prescaler, and the interrupt is that of our own channel.
        unsafe {
            spi.sspcpsr().write(|w| w.bits(2));
            dma().inte1().write(|w| w.bits(1 << CHANNEL));
        }
        spi.sspdmacr().write(|w| w.txdmae().set_bit());
        spi.sspcr1().write(|w| w.sse().set_bit());
        super::unmask(Interrupt::DMA_IRQ_1);
        bus
    }

    /// Sets the length of a frame, from 4 to 16 bits. The wire must be idle.
    #[inline(always)]
    fn set_frame_bits(&mut self, bits: u8) {
        // SAFETY: the register shapes the signal and reaches no memory.
        self.spi.sspcr0().write(|w| unsafe { w.bits(self.format | u32::from(bits - 1)) });
    }

    /// Waits for the last bit: at most nine frames, too short to sleep through.
    #[inline(always)]
    fn drain(&mut self) {
        while self.spi.sspsr().read().bsy().bit_is_set() {}
    }

    /// Sends one frame.
    #[inline(always)]
    pub fn write(&mut self, word: u16) {
        while self.spi.sspsr().read().tnf().bit_is_clear() {}
        // SAFETY: every value is valid data.
        self.spi.sspdr().write(|w| unsafe { w.bits(word.into()) });
    }

    /// Sends a command byte. Raising chip select first puts a panel that has miscounted bits back in step.
    #[inline(always)]
    pub fn command(&mut self, command: u8) {
        self.drain();
        set_pins(self.cs, true);
        self.set_frame_bits(8);
        set_pins(self.dc, false);
        set_pins(self.cs, false);
        self.write(command.into());
    }

    /// Makes what follows data, in frames of this many bits.
    #[inline(always)]
    pub fn begin_data(&mut self, bits: u8) {
        self.drain();
        self.set_frame_bits(bits);
        set_pins(self.dc, true);
    }

    /// Whether words have been started and not yet collected by [`Self::finish`].
    #[inline(always)]
    pub fn is_sending(&self) -> bool {
        self.sending.is_some()
    }

    /// Starts sending `count` words, one a frame. `DMA_IRQ_1` follows the last into the FIFO.
    #[inline(always)]
    pub fn start(&mut self, words: Words, count: usize) {
        assert!(!self.is_sending());
        let (source, increment) = match self.sending.insert(words) {
            Words::Buffer(buffer) => (buffer[..count].as_ptr(), true),
            Words::Repeat(word) => {
                REPEATED.store(*word, Ordering::Relaxed);
                (REPEATED.as_ptr().cast_const(), false)
            }
        };
        fence(Ordering::Release);
        let channel = dma().ch(CHANNEL);
        // SAFETY: the channel is idle. It writes only to the SPI FIFO, and reads `count` words of a static buffer
        // that `self.sending` holds until the channel has finished. Chaining to itself chains to nothing.
        unsafe {
            channel.ch_read_addr().write(|w| w.bits(source as u32));
            channel.ch_write_addr().write(|w| w.bits(self.spi.sspdr().as_ptr() as u32));
            channel.ch_trans_count().write(|w| w.bits(count as u32));
            channel.ch_ctrl_trig().write(|w| {
                w.data_size().size_halfword().incr_read().bit(increment);
                w.treq_sel().bits(self.request).chain_to().bits(CHANNEL as u8).en().set_bit()
            });
        }
    }

    /// Acknowledges the interrupt and hands the words back, if DMA has read them all.
    #[inline(always)]
    pub fn finish(&mut self) -> Option<Words> {
        // SAFETY: this clears the flag of our own channel alone.
        dma().ints1().write(|w| unsafe { w.bits(1 << CHANNEL) });
        if dma().ch(CHANNEL).ch_ctrl_trig().read().busy().bit_is_set() { None } else { self.sending.take() }
    }
}
