"""The main window: what surrounds the forms and the views."""
