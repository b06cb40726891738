"""Parallel text under a quasi-synchronous grammar: aligning it, projecting a grammar, and ranking answers."""
