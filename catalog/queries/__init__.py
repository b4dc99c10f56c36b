"""The questions that the admin, the API and the planners ask of the catalog."""
