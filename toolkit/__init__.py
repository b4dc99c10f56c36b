"""Admin, API and console parts that know no table."""
