"""`lateen ui`: what is served to a browser."""
