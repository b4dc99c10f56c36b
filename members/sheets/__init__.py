"""Spreadsheet links: secret addresses that each give one list of the API as CSV."""
