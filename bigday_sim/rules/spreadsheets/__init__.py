"""Spreadsheets as people keep them: reading their cells, finding their header, and changing single cells."""
