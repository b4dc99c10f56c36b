"""The parts that pages are built from, in the admin and on the members' site."""
