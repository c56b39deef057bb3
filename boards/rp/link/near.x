/* What runs for each face that is clipped or has perspective, cold or not, and the arithmetic that it calls. */
*(.text.*6record7singles* .text.*6record6values* .text.*8geometry4clip* .text.*5Sieve6inside*)
*(.text.*16project_the_rest* .text.*6Spread2of17*)
*(.text._*11microraster4math* .text._*microraster..math..*)
/* The code that runs once for each object. */
*(.text._*5frame6record* .text._*5shade5plain* .text._*5shade6select* .text._*5shade7surface*)
*(.text._*5frame4view* .text._*8geometry6placed* .text._*8geometry9projector* .text._*5shade8lighting*)
*(.text._*needs_another_run*)
