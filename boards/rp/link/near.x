/* The code that runs once for each object. */
*(.text._*5frame6record* .text._*5shade5plain* .text._*5shade6select* .text._*5shade7surface*)
*(.text._*5frame4view* .text._*8geometry6placed* .text._*8geometry9projector* .text._*5shade8lighting*)
*(.text._*11microraster4math* .text._*microraster..math..* .text._*needs_another_run*)
