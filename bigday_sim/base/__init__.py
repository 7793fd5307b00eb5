"""What every layer may use: the errors that users see, files, and installed plug-ins."""
