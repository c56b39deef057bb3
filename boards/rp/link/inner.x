/* The code that gains most from RAM, and that all materials share.
   The HAL's divider routines have no section of their own, hence `.text`. */
*(.text)
*(.text.__aeabi_mem*4 .text.__aeabi_memclr .text.__aeabi_l* .text.__clzsi2 .rodata.*14microraster_rp3raw10intrinsics*)
*(.text._*14microraster_rp4wire* .text._*3raw4lock* .text.DMA_IRQ_1 .text._*critical_section*)
*(.text._*microraster*hardware* .text._*7integer9normalize17*)
*(.text._*6raster8coverage* .text._*6raster5plane* .text._*6raster5setup* .text._*6raster4fill* .text._*6raster4runs*)
