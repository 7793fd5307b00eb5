"""The workbench: a local web page over the studies, for The Big Day. It works out no statistics of its own."""
