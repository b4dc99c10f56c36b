"""Watches and the sync's troubles make alerts, and the worker delivers them."""
