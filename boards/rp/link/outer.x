/* The loops over vertices and triangles. Code that runs once for an object or a meshlet is not worth its room here. */
*(.text._*11microraster5shade4draw* .text._*11microraster5shade*shade_* .text._*5shade7palette*paint*)
*(.text._*11microraster8geometry5faces* .text._*5Quick7project*)
*(.text._*6record*share_* .text._*5frame7strokes*)
