"""The private PostgreSQL cluster that Station runs when there is no `DATABASE_URL`."""
