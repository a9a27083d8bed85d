"""The backends of the views that any format gets by having an ability. Their pages are in web/views/."""
