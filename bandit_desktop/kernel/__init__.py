"""Building blocks of compiled code: random streams, samplers and ways to choose an arm."""
