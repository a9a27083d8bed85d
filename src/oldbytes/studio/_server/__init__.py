"""The web server: starting it, who may talk to it, its routes, and the thread that does the work."""
