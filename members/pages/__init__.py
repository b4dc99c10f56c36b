"""The members' site. Its views only call services, queries and questions."""
