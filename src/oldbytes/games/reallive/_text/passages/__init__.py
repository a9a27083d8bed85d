"""Finding a scenario's text: plain messages, rlBabel's messages, and the labels that commands take."""
