"""Building networks: operators, the stages that they give, and their keys and seeds. Nothing here runs a stage."""
