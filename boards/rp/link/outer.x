/* The loops over pixels, vertices and triangles, and what runs for each meshlet, whose data would push it out of the
   cache. Code that runs once for an object is worth less here than the memory that it takes. */
*(.text._*11microraster6raster* .text._*microraster..raster..*)
*(.text._*11microraster5shade4draw* .text._*11microraster5shade*shade_*)
*(.text._*11microraster8geometry5faces* .text._*8geometry5sieve* .text._*5Quick7project* .text._*5frame7strokes*)
*(.text._*5frame6record5faces* .text._*5frame6record5lines* .text._*6record*share_*)
*(.text._*microraster..mesh..Geometry* .text._*microraster..geometry..Space*)
*(.text._*6Placed4sees* .text._*6Placed7to_view* .text._*6Placed8distance17* .text._*6Placed9is_behind*)
*(.text._*8geometry6Spread*)
*(.text._*7Extents4mark17* .text._*5scene*7reserve*)
/* For each band. */
*(.text._*5frame5arena7execute* .text._*5frame8recorded*4draw* .text._*clear_depths* .text._*5frame5bands*3cut*)
*(.text._*8schedule4Crew* .text._*Slots*next_band* .text._*Slots*4draw* .text._*5Glass6window*)
