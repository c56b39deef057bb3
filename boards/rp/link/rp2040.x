MEMORY {
    BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
    FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 0x100
    RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}

EXTERN(BOOT2_FIRMWARE)

SECTIONS {
    .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)) } > BOOT2
} INSERT BEFORE .text;

/* The compiler's own routines for 8-byte alignment are the slower ones for any. */
__aeabi_memcpy8 = __aeabi_memcpy4;
__aeabi_memclr8 = __aeabi_memclr4;

/* 32-bit `/` and `%` go to the HAL's routines for the hardware divider, which are safe in interrupts. */
__aeabi_uidiv = _rphal_unsigned_divmod;
__aeabi_uidivmod = _rphal_unsigned_divmod;
__aeabi_idiv = _rphal_signed_divmod;
__aeabi_idivmod = _rphal_signed_divmod;
