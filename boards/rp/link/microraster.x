/* Loops that most firmware links and few scenes run. The bands have more use for the RAM. */
SECTIONS {
    .seldom : ALIGN(4) {
        *(.text._*6raster6seldom* .text._*4runs7go_back* .text._*8deferred9write_out*)
        . = ALIGN(4);
    } > FLASH
} INSERT AFTER .text;

/* Code that runs from RAM, clear of the flash cache that both cores share. The library forbids `unsafe`, and so
   `link_section`; its functions are picked by their mangled names. A `#[cold]` one has a section that starts with
   `.text.unlikely`, and stays in flash. Start-up copies this section along with .data. */
SECTIONS {
    .hot : ALIGN(4) {
        INCLUDE inner.x
        INCLUDE outer.x
        . = ALIGN(4);
    } > RAM AT > FLASH
} INSERT AFTER .data;

/* Code that stays in flash but runs many times a frame. In one piece, it does not push itself out of the cache. */
SECTIONS {
    .warm : ALIGN(4) {
        INCLUDE outer.x /* unless that is in RAM */
        INCLUDE near.x
        . = ALIGN(4);
    } > FLASH
} INSERT AFTER .text;

/* What `memory!()` gives: the rest of 128 KB, less 16 KB for the two stacks, but at least 32 KB. It is empty unless
   that is used. */
SECTIONS {
    .rest (NOLOAD) : ALIGN(4) {
        __rest_start = .;
        *(.microraster_rest)
        . = . == __rest_start ? . : MAX(__rest_start + 32K, ORIGIN(RAM) + 112K);
        __rest_end = .;
    } > RAM
} INSERT AFTER .uninit;

/* Either core may describe a scene, so each gets half of the free RAM as its stack. Core 1 has the lower half, whose
   end the HAL guards. */
__core1_stack_end = ALIGN(__rest_end, 32);
__core1_stack_start = ALIGN((__core1_stack_end + ORIGIN(RAM) + LENGTH(RAM)) / 2, 8);
ASSERT(__core1_stack_start >= __core1_stack_end + 8K, "the statics leave less than 8 KB of stack for each core");
