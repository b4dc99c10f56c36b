"""Sessions: sequences of stops, each with what to sell and what to buy.

`board` lays out the question. `beam` grows `sketches` into orders of stops, steered by `outlook`.
`programme` finds an order's cargo, `cargo` puts that in whole boxes, and `detours` suggests more
stops. `search` drives them, and `plans` is the way in.
"""
