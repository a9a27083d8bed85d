"""What is on the screen besides text, as plain values. Nothing here draws until it is asked for pixels.

`canvas` has the DCs as lists of strokes, which `bitmaps` carries out. `objects` are the sprites, and `motion`
moves their values. `stage` holds both, with the transition and the other effects of the whole screen.
"""
