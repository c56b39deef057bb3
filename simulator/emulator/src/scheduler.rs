//! Runs the two cores, each on its own clock, and skips the time in which both sleep.

use crate::{
    Chip, Error, Firmware,
    bus::Bus,
    chip::{FLASH_BASE, RAM_BASE},
    cpu::{Cpu, M0Plus, M33},
    error::error,
    peripherals::sio::{Core1Order, Launch},
    rom,
};

/// How many cycles one awake core may get ahead of the other.
const LEAD: u64 = 48;

/// The longest that a core runs before DMA catches up with it.
const SLICE: u64 = 512;

const WFE: u16 = 0xBF20;
const WFI: u16 = 0xBF30;
const SEV: u16 = 0xBF40;

/// An error, and the instruction that was running.
pub struct Stop {
    pub error: Error,
    pub core: usize,
    pub address: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Off,
    Awake,
    AwaitingEvent,
    AwaitingInterrupt,
}

#[derive(Clone, Copy, Default)]
pub struct Stack {
    pub top: u32,
    lowest: u32,
    floor: u32,
}

impl Stack {
    pub fn peak(&self) -> usize {
        (self.top - self.lowest) as usize
    }
}

/// What the scheduler knows of a core.
#[derive(Clone, Copy)]
struct Status {
    state: State,
    time: u64,
    awake_cycles: u64,
    stack: Stack,
    program_counter: u32,
    link: u32,
}

enum Processors {
    Rp2040(Box<[M0Plus; 2]>),
    Rp2350(Box<[M33; 2]>),
}

pub struct Cores {
    processors: Processors,
    status: [Status; 2],
}

impl Cores {
    /// Core 0 is where the boot code would leave it, and core 1 waits to be launched.
    pub fn new(bus: &mut Bus, firmware: &Firmware) -> Self {
        let off = Status {
            state: State::Off,
            time: 0,
            awake_cycles: 0,
            stack: Stack::default(),
            program_counter: 0,
            link: 0,
        };
        let mut status = [off; 2];
        let vector_table = bus.chip.layout().vector_table;
        let [stack, entry] = [0, 4].map(|offset| bus.memory.word(vector_table + offset).unwrap_or(0));
        let launch = Launch { vector_table, stack, entry };
        let processors = match bus.chip {
            Chip::Rp2040 => Processors::Rp2040(Box::new([status[0].launch(0, launch, firmware), Cpu::new(1, launch)])),
            Chip::Rp2350 => Processors::Rp2350(Box::new([status[0].launch(0, launch, firmware), Cpu::new(1, launch)])),
        };
        Self { processors, status }
    }

    /// Runs for about this many cycles, or until a frame ends.
    pub fn run(&mut self, bus: &mut Bus, firmware: &Firmware, cycles: u64) -> Result<(), Stop> {
        match &mut self.processors {
            Processors::Rp2040(cpus) => run(cpus, &mut self.status, bus, firmware, cycles),
            Processors::Rp2350(cpus) => run(cpus, &mut self.status, bus, firmware, cycles),
        }
    }

    pub fn awake_cycles(&self) -> [u64; 2] {
        self.status.map(|status| status.awake_cycles)
    }

    pub fn stacks(&self) -> [Stack; 2] {
        self.status.map(|status| status.stack)
    }

    pub fn return_address(&self, core: usize) -> u32 {
        (self.status[core].link & !1).wrapping_sub(2)
    }

    /// The number, address and state of each core that has started.
    pub fn whereabouts(&self) -> impl Iterator<Item = (usize, u32, &'static str)> {
        let started = self.status.into_iter().enumerate().filter(|(_, status)| status.state != State::Off);
        started.map(|(core, status)| (core, status.program_counter, if status.is_awake() { "busy" } else { "asleep" }))
    }
}

fn run<C: Cpu>(
    cpus: &mut [C; 2],
    status: &mut [Status; 2],
    bus: &mut Bus,
    firmware: &Firmware,
    cycles: u64,
) -> Result<(), Stop> {
    let end = bus.synced + cycles;
    loop {
        let earliest = status.iter().filter(|core| core.is_awake()).map(|core| core.time).min();
        bus.advance(earliest.unwrap_or_else(|| bus.next_event().min(end)));
        if let Some(error) = bus.failure.take() {
            return Err(Stop { error, core: bus.core, address: bus.instruction });
        }
        match bus.sio.core1_order.take() {
            Some(Core1Order::Stop) => status[1].state = State::Off,
            Some(Core1Order::Start(launch)) => {
                cpus[1] = status[1].launch(1, launch, firmware);
                status[1].time = bus.synced;
                if launch.stack < status[0].stack.top {
                    status[0].stack.floor = status[0].stack.floor.max(launch.stack);
                }
            }
            None => {}
        }
        for core in 0..2 {
            status[core].interrupt(core, &mut cpus[core], bus);
        }
        if bus.synced >= end || bus.screen.has_frame() {
            return Ok(());
        }
        let Some(core) = (0..2).filter(|&core| status[core].is_awake()).min_by_key(|&core| status[core].time) else {
            continue;
        };
        let (time, other) = (status[core].time, &status[1 - core]);
        let turn_ends = if other.is_awake() { other.time + LEAD } else { time + SLICE };
        (bus.core, bus.now, bus.deadline) = (core, time, bus.next_event().min(turn_ends).max(time + 1));
        status[core].execute(&mut cpus[core], bus);
        if let Some(error) = bus.failure.take() {
            return Err(Stop { error, core, address: bus.instruction });
        }
    }
}

impl Status {
    fn is_awake(&self) -> bool {
        self.state == State::Awake
    }

    fn launch<C: Cpu>(&mut self, core: u8, launch: Launch, firmware: &Firmware) -> C {
        self.state = State::Awake;
        self.stack = Stack { top: launch.stack, lowest: launch.stack, floor: firmware.stack_floor(launch.stack) };
        C::new(core, launch)
    }

    /// Passes the interrupt lines to the core, and wakes it if they or an event call for that.
    fn interrupt(&mut self, core: usize, cpu: &mut impl Cpu, bus: &mut Bus) {
        if self.state == State::Off {
            return;
        }
        let pending = cpu.raise(bus.interrupt_lines(core), bus);
        bus.sio.events[core] |= pending.is_event;
        let wakes = match self.state {
            State::AwaitingEvent => std::mem::take(&mut bus.sio.events[core]),
            State::AwaitingInterrupt => pending.is_enabled,
            State::Off | State::Awake => false,
        };
        if wakes {
            self.state = State::Awake;
            self.time = self.time.max(bus.synced);
        }
    }

    /// Runs instructions up to the bus's deadline.
    fn execute(&mut self, cpu: &mut impl Cpu, bus: &mut Bus) {
        let (mut awake_cycles, mut lowest) = (0, self.stack.lowest);
        while bus.now < bus.deadline || (cpu.holds_reservation() && bus.failure.is_none()) {
            let address = cpu.registers()[15];
            let Some((place, opcode)) = bus.memory.instruction(address) else {
                bus.fail(error!(HardFault, "hard fault: a jump to {address:#010x}, where there is no code"));
                break;
            };
            bus.instruction = address;
            if (FLASH_BASE..RAM_BASE).contains(&address) {
                bus.fetch_from_flash(address, opcode);
            }
            let cycles = match opcode {
                _ if address < FLASH_BASE => rom::call(cpu.registers(), bus),
                WFE | WFI | SEV => {
                    cpu.registers()[15] += 2;
                    self.hint(opcode, bus)
                }
                _ => cpu.step(opcode, bus),
            };
            bus.now += u64::from(cycles);
            awake_cycles += u64::from(cycles);
            bus.memory.charge(place, cycles);
            if cpu.registers()[13] < lowest {
                lowest = cpu.registers()[13];
                if lowest < self.stack.floor {
                    let room = self.stack.top - self.stack.floor;
                    bus.fail(error!(HardFault, "stack overflow: the stack has room for {room} bytes"));
                }
            }
        }
        (self.time, self.stack.lowest) = (bus.now, lowest);
        (self.program_counter, self.link) = (bus.instruction, cpu.registers()[14]);
        self.awake_cycles += awake_cycles;
    }

    /// Sleeps or signals, the same way on both chips, and gives the cycles taken.
    #[cold]
    fn hint(&mut self, opcode: u16, bus: &mut Bus) -> u32 {
        bus.deadline = 0;
        match opcode {
            WFE => self.state = State::AwaitingEvent,
            WFI => self.state = State::AwaitingInterrupt,
            _ => bus.sio.events = [true; 2],
        }
        if opcode == SEV { 1 } else { 2 }
    }
}
