"""The floor: parse the JSON and COPY it into tables of text, with no index and no check."""

import os

import psycopg
from psycopg import sql

from benchmarks.peers import replies

with psycopg.connect(os.environ["DATABASE_URL"]) as connection, connection.cursor() as cursor:
    for endpoint, records in replies():
        keys, table = list(records[0]), sql.Identifier(endpoint)
        columns = sql.SQL(", ").join(sql.SQL("{} text").format(sql.Identifier(k)) for k in keys)
        cursor.execute(sql.SQL("CREATE TABLE IF NOT EXISTS {} ({})").format(table, columns))
        cursor.execute(sql.SQL("TRUNCATE {}").format(table))
        with cursor.copy(sql.SQL("COPY {} FROM STDIN").format(table)) as copy:
            for record in records:
                copy.write_row([record.get(key) for key in keys])
