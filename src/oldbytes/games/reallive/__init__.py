"""RealLive."""
