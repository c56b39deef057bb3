/* For each object. */
*(.text._*5frame6record* .text._*5shade5plain* .text._*5shade6select* .text._*5shade7surface*)
*(.text._*5frame4view* .text._*8geometry6placed* .text._*8geometry9projector* .text._*5shade8lighting*)
*(.text._*11microraster4math* .text._*microraster..math..* .text._*needs_another_run*)
/* For each band. */
*(.text._*5frame5arena7execute* .text._*5frame8recorded*4draw* .text._*clear_depths* .text._*5frame5bands*3cut*)
*(.text._*8schedule4Crew* .text._*Slots*next_band* .text._*Slots*4draw* .text._*5Glass6window*)
